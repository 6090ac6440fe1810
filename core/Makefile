# libcijie, with a C11 compiler and nothing else. docs/c.md describes it.
#
#     make                 build/libcijie.a and the shared library beside it
#     make install         those and cijie.h, under PREFIX
#     make fuzzers CC=clang

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O3 -Wall
OBJCOPY ?= objcopy
OWN_FLAGS = -std=c11 -fPIC -fvisibility=hidden -DCIJIE_EXPORT

OBJECTS = $(patsubst src/%.c,$(BUILD)/%.o,$(wildcard src/*.c))
TARGET := $(shell $(CC) -dumpmachine)
ifneq (,$(findstring apple,$(TARGET)))
    SHARED = libcijie.dylib
    SHARED_FLAGS = -install_name @rpath/$(SHARED)
    # Apple's linker has made the hidden symbols local already.
    OBJCOPY = true
else ifneq (,$(findstring mingw,$(TARGET)))
    SHARED = libcijie.dll
    # GCC for Windows does not align the stack for AVX, and spills as if it did.
    OWN_FLAGS += -Wa,-muse-unaligned-vector-move
else
    SHARED = libcijie.so
    SHARED_FLAGS = -Wl,-soname,$(SHARED)
endif

all: $(BUILD)/libcijie.a $(BUILD)/$(SHARED)

$(BUILD)/%.o: src/%.c $(wildcard include/*.h src/*.h)
	@mkdir -p $(BUILD)
	$(CC) $(OWN_FLAGS) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

# As one object, so that only the names of cijie.h can meet a program's own.
$(BUILD)/libcijie.a: $(OBJECTS)
	$(CC) -r -nostdlib $^ -o $(BUILD)/libcijie.o
	$(OBJCOPY) --wildcard --keep-global-symbol='cijie_*' $(BUILD)/libcijie.o
	$(AR) rcs $@ $(BUILD)/libcijie.o

$(BUILD)/$(SHARED): $(OBJECTS)
	$(CC) -shared $(SHARED_FLAGS) $(CFLAGS) $(LDFLAGS) $^ -o $@

install: all
	mkdir -p $(DESTDIR)$(PREFIX)/include $(DESTDIR)$(PREFIX)/lib
	cp include/cijie.h $(DESTDIR)$(PREFIX)/include
	cp $(BUILD)/libcijie.a $(BUILD)/$(SHARED) $(DESTDIR)$(PREFIX)/lib

SANITIZED = -g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all

fuzzers:
	$(MAKE) BUILD=$(BUILD)/fuzz $(BUILD)/fuzz/fuzz_model $(BUILD)/fuzz/fuzz_text \
	    CFLAGS="$(SANITIZED) -fsanitize=fuzzer-no-link -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"

$(BUILD)/fuzz_%: fuzz/%.c fuzz/checks.h $(OBJECTS)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $< $(OBJECTS) -o $@

clean:
	rm -rf $(BUILD)

.PHONY: all install fuzzers clean
