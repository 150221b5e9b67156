models:
  - name: orders
    data_tests:
      - highwater.matches_source:
          arguments:
            source: source('shop', 'orders')
