apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  # The fullest node first, and on it the fullest GameServer, so
  # that the emptiest can finish and go.
  priorities:
    - {type: Counter, key: matches, order: Ascending}
  selectors:
    - gameServerState: Allocated
      matchLabels: {agones.dev/fleet: afterblow}
      matchExpressions:
        - {key: afterblow-retired, operator: DoesNotExist}
      counters: {matches: {minAvailable: 1}}
      lists: {matches: {minAvailable: 1}}
    - gameServerState: Ready
      matchLabels: {agones.dev/fleet: afterblow}
      counters: {matches: {minAvailable: 1}}
      lists: {matches: {minAvailable: 1}}
  counters:
    matches: {action: Increment, amount: 1}
  lists:
    # The match's ID. Make a new one for each allocation.
    matches: {addValues: [match-1]}
