name: Installers

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  installer:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: windows, runner: windows-2025 }
          - { system: linux, runner: ubuntu-24.04 }
          - { system: macos, runner: macos-15 }
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1"
      SIGNS_WINDOWS: ${{ matrix.system == 'windows' && secrets.WINDOWS_CERTIFICATE != '' }}
      SIGNS_MACOS: ${{ matrix.system == 'macos' && secrets.MACOS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none

      - name: Install the tools for Linux
        if: matrix.system == 'linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes xvfb debootstrap debian-archive-keyring

      - name: Install the tools for Windows
        if: matrix.system == 'windows'
        run: |
          choco install nsis --yes --no-progress
          echo 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"

      - name: Load the Windows certificate
        if: env.SIGNS_WINDOWS == 'true'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          $file = "$env:RUNNER_TEMP\certificate.pfx"
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $loaded = Import-PfxCertificate $file Cert:\CurrentUser\My -Password $password
          Remove-Item $file
          "STEPGLASS_SIGNING_IDENTITY=$($loaded.Thumbprint)" >> $env:GITHUB_ENV
          $tools = Get-Item "${env:ProgramFiles(x86)}\Windows Kits\10\bin\*\x64\signtool.exe"
          $tools[-1].DirectoryName >> $env:GITHUB_PATH

      - name: Load the Apple certificate
        if: env.SIGNS_MACOS == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM: ${{ secrets.APPLE_TEAM }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
        run: |
          file=$RUNNER_TEMP/certificate.p12 key=$(uuidgen)
          base64 --decode <<< "$CERTIFICATE" > "$file"
          security create-keychain -p "$key" signing.keychain
          security set-keychain-settings signing.keychain
          security default-keychain -s signing.keychain
          security list-keychains -d user -s signing.keychain
          security unlock-keychain -p "$key" signing.keychain
          security import "$file" -k signing.keychain -P "$PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -s -k "$key" signing.keychain
          rm "$file"
          echo "STEPGLASS_SIGNING_IDENTITY=Developer ID Application" >> "$GITHUB_ENV"
          if [ -n "$APPLE_ID" ]; then
            xcrun notarytool store-credentials stepglass \
              --apple-id "$APPLE_ID" --team-id "$APPLE_TEAM" --password "$APPLE_PASSWORD"
            echo "STEPGLASS_NOTARY_PROFILE=stepglass" >> "$GITHUB_ENV"
          fi

      - name: Build
        env:
          STEPGLASS_TIME_SERVER: ${{ vars.WINDOWS_TIME_SERVER }}
        run: python run.py package ${{ matrix.system }}

      - name: Install, self-test, upgrade and remove
        run: ${{ matrix.system == 'linux' && 'sudo' || '' }} "$(command -v python)" run.py check ${{ matrix.system }}

      - uses: actions/upload-artifact@v4
        with:
          name: stepglass-${{ matrix.system }}
          path: dist/stepglass-*
          compression-level: 0
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: screenshots-${{ matrix.system }}
          path: dist/check-*
