models:
  - name: daily_revenue
    description: >
      Online revenue for each day and category, without returned and cancelled orders. A run computes
      again only the days whose orders changed, and the categories whose products did.
    data_tests:
      - highwater.healthy:
          name: daily_revenue_is_healthy
          description: Its last run succeeded, within the last 26 hours.
          arguments:
            max_age: 26 hours
    columns:
      - name: order_date
        description: The day on which the orders were placed, in UTC.
      - name: category
        description: '{{ doc("category") }}'
      - name: order_count
        description: How many orders count as revenue.
      - name: revenue
        description: The sum of their amounts.

exposures:
  - name: revenue_dashboard
    label: Revenue dashboard
    type: dashboard
    description: An example of a consumer. It would show the morning's revenue by category.
    owner:
      name: Shop analytics
    depends_on:
      - ref('daily_revenue')
