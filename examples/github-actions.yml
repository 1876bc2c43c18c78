# Builds a Maven project's executable on every push. Copy it to .github/workflows/, and set the repository variables
# JAVAOT_REPOSITORY (OWNER/NAME of a copy of javaot) and JAVAOT_COMMIT.
name: executable

on: [push, pull_request]

permissions:
  contents: read

jobs:
  build:
    # The executable will need this system's glibc or a later one.
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4

      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
          cache: maven

      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.JAVAOT_REPOSITORY }}
          ref: ${{ vars.JAVAOT_COMMIT }}
          path: .javaot

      - id: compiler
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/javaot
          key: javaot-${{ runner.arch }}-${{ vars.JAVAOT_COMMIT }}

      - name: Install javaot
        if: steps.compiler.outputs.cache-hit != 'true'
        run: rustup update stable && cargo install --locked --path .javaot

      - name: Install its Maven plugin
        run: mvn --batch-mode --file .javaot/maven-plugin install

      - name: Build
        run: mvn --batch-mode package -Djavaot.output=dist/app

      - uses: actions/upload-artifact@v4
        with:
          name: executable
          path: dist/app
