models:
  - name: cars_history
    description: >
      The worked example of history: four daily snapshots of a few cars. The var `cars` switches
      it on, and `highwater_as_of` chooses the snapshot.
    data_tests:
      - highwater.valid_history:
          name: cars_history_is_valid
          description: No two versions of a row overlap, and a mirror has no gap.
    columns:
      - name: car
        description: The make and model.
      - name: hp
        description: Gross horsepower.
      - name: checksum
        description: '{{ doc("checksum") }}'
      - name: from_ts
        description: '{{ doc("from_ts") }}'
      - name: until_ts
        description: '{{ doc("until_ts") }}'
