# make && ./life
# kapok explain --layouts life.fcm step.fcm
FC = kapok-gfortran
FFLAGS = -O2

life: life.o step.o
	$(FC) $(FFLAGS) $^ -o $@

%.o: %.fcm
	$(FC) $(FFLAGS) -c $<
