name: bench_stock
profile: bench

flags:
  send_anonymous_usage_stats: false
