appId: org.rubric.console
productName: Rubric
directories:
  output: dist
  buildResources: packaging
artifactName: rubric-${version}-${os}-${arch}.${ext}

# Nothing is compiled: Rubric uses no native addon.
npmRebuild: false
files:
  - out/{main,preload,renderer}/**
  - '!out/main/cli.js'
  - '!**/*.{map,md,d.ts,d.mts,d.cts}'
  - '!node_modules/**/{test,tests,docs,example,examples,benchmark,benchmarks}/**'
  # ssh2 works without its optional addons.
  - '!node_modules/{cpu-features,nan,buildcheck,ssh2/lib/protocol/crypto/build}/**'
  # Decoders that Rubric does not load, and the builds for browsers.
  - '!node_modules/wasm-vips/lib/vips{-jxl.wasm,-resvg.wasm,-es6.js,.js}'
  # The combined file has both.
  - '!node_modules/@ip-location-db/*/*-ipv{4,6}.mmdb'
extraFiles:
  - from: LICENSE
    to: LICENSE.txt
  - from: out/third-party-licences.md
    to: third-party-licences.md

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  grantFileProtocolExtraPrivileges: false
  # Changing a fuse breaks the ad-hoc signature that Apple silicon requires.
  resetAdHocDarwinSignature: true

linux:
  target: [tar.gz, AppImage, deb]
  executableName: rubric-desktop
  category: Office
  maintainer: The Rubric authors
  syncDesktopName: true
deb:
  recommends: ['redis-server | valkey-server']
mac:
  target: dmg
  category: public.app-category.productivity
win:
  target: nsis
