MODEL (
    name main.orders,
    kind INCREMENTAL_BY_UNIQUE_KEY (unique_key id, lookback 1),
    cron '@hourly',
    start '2024-01-01'
);

select * from source.main.orders
where updated_at between @start_ts and @end_ts
