# promtool test rules docs/deploy/alerts_test.yaml
rule_files: [alerts.yaml]
tests:
  - name: every alert fires when all is wrong
    interval: 1m
    input_series:
      - {series: 'afterblow_overloaded', values: 1x40}
      - {series: 'afterblow_ticks_late_total', values: 0+100x40}
      - {series: 'afterblow_tick_seconds_count', values: 0+5000x40}
      - {series: 'afterblow_matches_crashed_total', values: 0x35 1x4}
      - {series: 'afterblow_mistakes_total', values: 0x35 1x4}
      - {series: 'afterblow_lobby_starts_failed_total', values: 0+1x40}
      - {series: 'afterblow_lobby_longest_wait_seconds', values: 400x40}
      - {series: 'afterblow_lobby_results_failed_total', values: 0+60x40}
      - {series: 'up{job="afterblow"}', values: 0x40}
      - {series: 'afterblow_lobby_results_total{reason="crashed"}', values: 0x35 1x4}
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"}) or vector(0)
        eval_time: 40m
        exp_samples: [{labels: '{}', value: 10}]
  - name: none fires when all is well
    interval: 1m
    input_series:
      - {series: 'afterblow_overloaded', values: 0x38 1 0}
      - {series: 'afterblow_ticks_late_total', values: 0+10x40}
      - {series: 'afterblow_tick_seconds_count', values: 0+5000x40}
      - {series: 'afterblow_matches_crashed_total', values: 3x40}
      - {series: 'afterblow_mistakes_total', values: 3x40}
      - {series: 'afterblow_lobby_starts_failed_total', values: 3x40}
      - {series: 'afterblow_lobby_longest_wait_seconds', values: 3x40}
      - {series: 'afterblow_lobby_results_failed_total', values: 3x40}
      - {series: 'up{job="afterblow"}', values: 1x40}
      - {series: 'afterblow_lobby_results_total{reason="crashed"}', values: 3x40}
      - {series: 'afterblow_lobby_matches', values: 0x40}
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"}) or vector(0)
        eval_time: 40m
        exp_samples: [{labels: '{}', value: 0}]
