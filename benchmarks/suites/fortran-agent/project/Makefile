FC = gfortran
FFLAGS = -O2 -fopenmp
FREE = $(FC) $(FFLAGS) -Jbuild -c -o $@ $<
FIXED = $(FC) $(FFLAGS) -std=legacy -c -o $@ $<

OBJECTS = build/constants.o build/settings.o build/grid.o build/fields.o build/weather.o \
  build/forcing.o build/flow.o build/transport.o build/sediment.o build/quality.o \
  build/particles.o build/gauges.o build/budgets.o build/model.o \
  build/seawat.o build/tides.o build/airsea.o build/waves.o build/sparse.o \
  build/dense.o build/stiff.o build/carbon.o build/series.o

estuary: $(OBJECTS) build/main.o
	$(FC) $(FFLAGS) -o $@ $^

$(OBJECTS) build/main.o: | build
build:
	mkdir -p build

# The compiler rewrites a module file only if the interface has changed, and only then are its users rebuilt.
build/%.mod: build/%.o
	@:

build/constants.o: src/constants.f90
	$(FREE)
build/settings.o: src/settings.f90 build/constants.mod
	$(FREE)
build/grid.o: src/grid.f90 build/constants.mod build/settings.mod
	$(FREE)
build/fields.o: src/fields.f90 build/constants.mod build/grid.mod
	$(FREE)
build/weather.o: src/weather.f90 build/constants.mod build/settings.mod build/grid.mod build/fields.mod
	$(FREE)
build/forcing.o: src/forcing.f90 build/constants.mod build/settings.mod build/grid.mod build/fields.mod \
  build/weather.mod
	$(FREE)
build/flow.o: src/flow.f90 build/constants.mod build/settings.mod build/grid.mod build/fields.mod \
  build/forcing.mod
	$(FREE)
build/transport.o: src/transport.f90 build/constants.mod build/settings.mod build/grid.mod build/fields.mod \
  build/forcing.mod build/flow.mod
	$(FREE)
build/sediment.o: src/sediment.f90 build/constants.mod build/settings.mod build/grid.mod build/fields.mod
	$(FREE)
build/quality.o: src/quality.f90 build/constants.mod build/settings.mod build/grid.mod build/fields.mod
	$(FREE)
build/particles.o: src/particles.f90 build/constants.mod build/settings.mod build/grid.mod build/fields.mod
	$(FREE)
build/gauges.o: src/gauges.f90 build/constants.mod build/settings.mod build/grid.mod build/fields.mod
	$(FREE)
build/budgets.o: src/budgets.f90 build/constants.mod build/settings.mod build/grid.mod build/fields.mod
	$(FREE)
build/model.o: src/model.f90 build/constants.mod build/settings.mod build/grid.mod build/fields.mod \
  build/weather.mod build/forcing.mod build/flow.mod build/transport.mod build/sediment.mod build/quality.mod
	$(FREE)
build/main.o: src/main.f90 build/constants.mod build/settings.mod build/grid.mod build/fields.mod \
  build/model.mod build/particles.mod build/gauges.mod build/budgets.mod
	$(FREE)

build/seawat.o: src/seawat.f src/physic.inc
	$(FIXED)
build/tides.o: src/tides.f src/tides.inc src/physic.inc
	$(FIXED)
build/airsea.o: src/airsea.f src/physic.inc
	$(FIXED)
build/waves.o: src/waves.f src/waves.inc src/physic.inc
	$(FIXED)
build/sparse.o: src/sparse.f src/sparse.inc
	$(FIXED)
build/dense.o: src/dense.f
	$(FIXED)
build/stiff.o: src/stiff.f
	$(FIXED)
build/carbon.o: src/carbon.f src/physic.inc
	$(FIXED)
build/series.o: src/series.f src/physic.inc src/tides.inc
	$(FIXED)

clean:
	rm -rf build estuary
.PHONY: clean

-include */checks.mk
