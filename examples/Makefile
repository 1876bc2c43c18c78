# Builds WordCount with profiles from both sources: `make -C examples`, with javaot on the PATH or in JAVAOT.

JAVAOT ?= javaot
OUT ?= ../build/profiles
PROGRAM := -cp $(OUT)/classes --main-class WordCount
INPUT := $(wildcard ../docs/*.md)

.PHONY: run
run: $(OUT)/wordcount
	$(JAVAOT) profile show $(OUT)/counted.profile --top 3
	@$(OUT)/wordcount $(INPUT)

$(OUT)/classes/WordCount.class: WordCount.java
	"$$($(JAVAOT) jdk)/bin/javac" -d $(OUT)/classes $<

# An instrumented executable writes its profile when it exits.
$(OUT)/counted.profile: $(OUT)/classes/WordCount.class
	$(JAVAOT) build $(PROGRAM) --profile-generate -o $(OUT)/wordcount-counting
	JAVAOT_PROFILE_FILE=$@ $(OUT)/wordcount-counting $(INPUT)

# A run under java needs no such build.
$(OUT)/recorded.profile: $(OUT)/classes/WordCount.class
	$(JAVAOT) profile record -o $@ -- java -cp $(OUT)/classes WordCount $(INPUT)

# Either profile would do. Several are added up.
$(OUT)/wordcount: $(OUT)/counted.profile $(OUT)/recorded.profile
	$(JAVAOT) build $(PROGRAM) $(addprefix --profile-use ,$^) -o $@
