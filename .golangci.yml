version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, misspell, unconvert]
  exclusions:
    presets: [std-error-handling]
  settings:
    # The rows of docs/internals/architecture.md. Each rule denies the whole module, then
    # allows what lies below.
    depguard:
      rules:
        geom:
          list-mode: lax
          files: ["${config-path}/geom/**", "!$test"]
          deny:
            - {pkg: github.com/afterblow/afterblow, desc: it is not below this package}
          allow:
            - github.com/afterblow/afterblow/geom
        base:
          list-mode: lax
          files: ["${config-path}/ecs/**", "${config-path}/history/**", "${config-path}/internal/store/**", "!$test"]
          deny:
            - {pkg: github.com/afterblow/afterblow, desc: it is not below this package}
          allow:
            - github.com/afterblow/afterblow/internal/store
            - github.com/afterblow/afterblow/internal/base/hook
        anim:
          list-mode: lax
          files: ["${config-path}/anim/**", "${config-path}/importer/**", "!$test"]
          deny:
            - {pkg: github.com/afterblow/afterblow, desc: it is not below this package}
          allow:
            - github.com/afterblow/afterblow/geom
            - github.com/afterblow/afterblow/anim
            - github.com/afterblow/afterblow/importer
            - github.com/afterblow/afterblow/components
            - github.com/afterblow/afterblow/level
            - github.com/afterblow/afterblow/internal/base/collide
            - github.com/afterblow/afterblow/internal/base/pose
            - github.com/afterblow/afterblow/internal/base/spell
            - github.com/afterblow/afterblow/internal/base/yamlfile
        transport:
          list-mode: lax
          files: ["${config-path}/transport/**", "!$test"]
          deny:
            - {pkg: github.com/afterblow/afterblow, desc: it is not below this package}
          allow:
            - github.com/afterblow/afterblow/transport
            - github.com/afterblow/afterblow/internal/base
        components:
          list-mode: lax
          files: ["${config-path}/components/**", "!$test"]
          deny:
            - {pkg: github.com/afterblow/afterblow, desc: it is not below this package}
          allow:
            - github.com/afterblow/afterblow/geom
            - github.com/afterblow/afterblow/anim
            - github.com/afterblow/afterblow/ecs
            - github.com/afterblow/afterblow/history
        ability:
          list-mode: lax
          files: ["${config-path}/ability/**", "${config-path}/level/**", "${config-path}/internal/core/wire/**", "!$test"]
          deny:
            - {pkg: github.com/afterblow/afterblow, desc: it is not below this package}
          allow:
            - github.com/afterblow/afterblow/geom
            - github.com/afterblow/afterblow/ecs
            - github.com/afterblow/afterblow/components
            - github.com/afterblow/afterblow/transport$
            - github.com/afterblow/afterblow/internal/base/prefetch
            - github.com/afterblow/afterblow/internal/base/sealed
            - github.com/afterblow/afterblow/internal/store
        systems:
          list-mode: lax
          files: ["${config-path}/systems/**", "${config-path}/*.go", "!$test"]
          deny:
            - {pkg: github.com/afterblow/afterblow, desc: it is not below this package}
          allow:
            - github.com/afterblow/afterblow/geom
            - github.com/afterblow/afterblow/anim
            - github.com/afterblow/afterblow/ecs
            - github.com/afterblow/afterblow/history
            - github.com/afterblow/afterblow/components
            - github.com/afterblow/afterblow/ability
            - github.com/afterblow/afterblow/level
            - github.com/afterblow/afterblow/systems
            - github.com/afterblow/afterblow/internal/store
            - github.com/afterblow/afterblow/internal/core/wire
            - github.com/afterblow/afterblow/internal/core/rules
            - github.com/afterblow/afterblow/internal/core/engine
            - github.com/afterblow/afterblow/flight
            - github.com/afterblow/afterblow/internal/sim
            - github.com/afterblow/afterblow/internal/base
        built-in:
          list-mode: lax
          files: ["${config-path}/systems/*/**", "!$test"]
          deny:
            - {pkg: github.com/afterblow/afterblow/internal, desc: a built-in system has only what a game has}
            - {pkg: unsafe, desc: a built-in system has only what a game has}
        sim:
          list-mode: lax
          files: ["${config-path}/internal/sim/**", "!$test"]
          deny:
            - {pkg: github.com/afterblow/afterblow/systems, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/internal/host, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/internal/game, desc: it is not below this package}
        nav:
          list-mode: lax
          files: ["${config-path}/nav/**", "!$test"]
          deny:
            - {pkg: github.com/afterblow/afterblow/server, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/client, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/internal/host, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/internal/sim, desc: a crowd has only what a game has}
            - {pkg: github.com/afterblow/afterblow/internal/core/engine, desc: a crowd has only what a game has}
        nav-algorithms:
          list-mode: lax
          files: ["${config-path}/internal/nav/**", "!$test"]
          deny:
            - {pkg: github.com/afterblow/afterblow, desc: it is not below this package}
          allow:
            - github.com/afterblow/afterblow/geom
            - github.com/afterblow/afterblow/components
            - github.com/afterblow/afterblow/level
            - github.com/afterblow/afterblow/internal/base
            - github.com/afterblow/afterblow/internal/nav
        kit:
          list-mode: lax
          files: ["${config-path}/kit/**", "!$test"]
          deny:
            - {pkg: github.com/afterblow/afterblow/server, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/client, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/internal/host, desc: it is not below this package}
        record:
          list-mode: lax
          files: ["${config-path}/record/**", "${config-path}/frame/**", "${config-path}/internal/game/framing/**", "${config-path}/internal/game/recording/**", "!$test"]
          deny:
            - {pkg: github.com/afterblow/afterblow/server, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/client, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/local, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/gametest, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/cmd, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/internal/host, desc: it is not below this package}
        replication:
          list-mode: lax
          files: ["${config-path}/internal/host/replication/**", "${config-path}/internal/host/playback/**", "!$test"]
          deny:
            - {pkg: github.com/afterblow/afterblow/internal/host, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/internal/game, desc: it is not below this package}
          allow:
            - github.com/afterblow/afterblow/internal/host/playback
        seats:
          list-mode: lax
          files: ["${config-path}/internal/host/seats/**", "!$test"]
          deny:
            - {pkg: github.com/afterblow/afterblow/internal/host/match, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/internal/game, desc: it is not below this package}
        hosts:
          list-mode: lax
          files: ["${config-path}/local/**", "${config-path}/gametest/**", "!$test"]
          deny:
            - {pkg: github.com/afterblow/afterblow/cmd, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/transport/, desc: it is not below this package}
            - {pkg: testing, desc: tools and benchmarks use this package too}
        client:
          list-mode: lax
          files: ["${config-path}/client/**", "!$test"]
          deny:
            - {pkg: github.com/afterblow/afterblow/server, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/local, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/gametest, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/cmd, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/internal/host, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/transport/, desc: it is not below this package}
            - {pkg: github.com/quic-go, desc: the client builds for js}
        server:
          list-mode: lax
          files: ["${config-path}/server/**", "!$test"]
          deny:
            - {pkg: github.com/afterblow/afterblow/client, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/local, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/gametest, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/cmd, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/importer, desc: it is not below this package}
            - {pkg: github.com/afterblow/afterblow/transport/, desc: it is not below this package}
        games:
          list-mode: lax
          files: ["${config-path}/cmd/demo/**", "${config-path}/examples/**", "!$test"]
          deny:
            - {pkg: github.com/afterblow/afterblow/internal, desc: games use the public API only}
formatters:
  enable: [gofmt]
