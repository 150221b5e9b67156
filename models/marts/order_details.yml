models:
  - name: order_details
    description: >
      Each order with its customer's city and its product's category. A run joins again only the
      orders that changed, and those of the customers and products that did.
    data_tests:
      - highwater.healthy:
          name: order_details_is_healthy
          description: Its last run succeeded, within the last 26 hours.
          arguments:
            max_age: 26 hours
    columns:
      - name: order_id
        description: '{{ doc("order_id") }}'
      - name: ordered_at
        description: '{{ doc("ordered_at") }}'
      - name: status
        description: '{{ doc("status") }}'
      - name: amount
        description: '{{ doc("amount") }}'
      - name: customer_id
        description: '{{ doc("customer_id") }}'
      - name: city
        description: Where the customer lives now, or NULL if the customer was erased.
      - name: product_id
        description: '{{ doc("product_id") }}'
      - name: category
        description: '{{ doc("category") }}'
