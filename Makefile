# The first steps on a machine that has Rust and a C compiler. Each target finds a JDK 25, or installs one in build/.

JAVAOT := $(or $(CARGO_TARGET_DIR),target)/debug/javaot
CONDA := $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
LOCAL_JDK := $(CURDIR)/build/jdk/lib/jvm

# Runs the rest of a command with JAVAOT_JDK set.
WITH_JDK = JAVAOT_JDK=$$($(JAVAOT) jdk 2>/dev/null || echo "$(LOCAL_JDK)") && export JAVAOT_JDK &&

.PHONY: release dist archive example benches test lint javaot jdk

release:
	cargo build --release --locked

dist: release
	$(MAKE) archive

# Packs a compiler that has been built. The same files give the same archive.
PACKED := $(or $(CARGO_TARGET_DIR),target)/release/javaot
archive: NAME = javaot-$(word 2,$(shell "$(PACKED)" --version))-$(shell uname -m)-linux
archive:
	rm -rf "build/$(NAME)"
	install -D "$(PACKED)" "build/$(NAME)/bin/javaot"
	mkdir "build/$(NAME)/completions"
	for shell in bash zsh fish; do "$(PACKED)" completions $$shell >"build/$(NAME)/completions/javaot.$$shell" || exit; done
	tar --create --exclude=target --exclude=build --exclude=.gradle README.md docs examples maven-plugin \
		| tar --extract --directory "build/$(NAME)"
	tar --create --gzip --sort=name --mtime=@946684800 --owner=0 --group=0 --numeric-owner --mode=go=rX \
		--file "build/$(NAME).tar.gz" --directory build "$(NAME)"

example: jdk
	$(WITH_JDK) "$$JAVAOT_JDK/bin/javac" -Xlint:all -Werror -d build/example examples/WordCount.java
	$(WITH_JDK) $(JAVAOT) build -cp build/example --main-class WordCount -o build/wordcount
	build/wordcount examples/WordCount.java
	$(WITH_JDK) $(MAKE) -C examples JAVAOT=$(abspath $(JAVAOT))

# The Java of the benchmarks. The soak's service needs Jetty 9, by default Debian's `libjetty9-java`.
JETTY := $(patsubst %,/usr/share/java/jetty9-%.jar,server servlet security http io util) /usr/share/java/servlet-api.jar
benches: jdk
	mkdir -p build/benches/lib && cp $(JETTY) build/benches/lib
	$(WITH_JDK) "$$JAVAOT_JDK/bin/javac" -Xlint:all -Werror -cp 'build/benches/lib/*' -d build/benches benches/*.java benches/*/*.java

# The tests compile all our other Java with `-Xlint:all -Werror`.
test: jdk
	$(WITH_JDK) cargo test --workspace --locked

lint:
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings

javaot:
	cargo build --workspace --all-targets --locked

# If no conda client can install one, javaot's own message says how to get a JDK.
jdk: javaot
	@$(JAVAOT) jdk >/dev/null 2>&1 || test -x "$(LOCAL_JDK)/bin/javac" \
		$(if $(CONDA),|| $(CONDA) create --yes --quiet --prefix "$(CURDIR)/build/jdk" --override-channels --channel conda-forge openjdk=25) \
		|| $(JAVAOT) jdk
