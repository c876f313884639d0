# Prometheus' alert rules. With the Operator, make this the spec of a PrometheusRule.
groups:
  - name: afterblow
    rules:
      - alert: AfterblowOverloaded
        expr: avg_over_time(afterblow_overloaded[5m]) > 0.5
        labels: {severity: warning}
        annotations:
          summary: A server refuses matches, for late ticks or for its limit. Give it fewer matches or more CPU.
      - alert: AfterblowLateTicks
        expr: rate(afterblow_ticks_late_total[5m]) > 0.01 * rate(afterblow_tick_seconds_count[5m])
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Over 1% of a server's ticks are late.
      - alert: AfterblowMatchCrashed
        expr: increase(afterblow_matches_crashed_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: The game's code panicked. The server's log has the stack.
      - alert: AfterblowMistakes
        expr: increase(afterblow_mistakes_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: The game's code asked for something that was not done. The server's log names it.
      - alert: AfterblowDown
        expr: up{job="afterblow"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A server or the lobby does not answer a scrape.
      - alert: AfterblowNoLobby
        expr: absent(afterblow_lobby_matches)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No lobby is running, so nobody can start a match. Remove this rule if you have none.
      - alert: AfterblowStartsFailing
        expr: increase(afterblow_lobby_starts_failed_total[5m]) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The lobby cannot start matches. Its log says why; look at the Fleet's free places.
      - alert: AfterblowLongQueue
        expr: afterblow_lobby_longest_wait_seconds > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A player has waited for over five minutes.
      - alert: AfterblowResultsNotStored
        expr: increase(afterblow_lobby_results_failed_total[2m]) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: OnResult keeps failing. A server holds a result for ten minutes.
      - alert: AfterblowMatchesLost
        expr: increase(afterblow_lobby_results_total{reason="crashed"}[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: A match crashed, or its server died.
