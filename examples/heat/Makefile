# An ordinary Makefile: it knows nothing of Kapok.
FC = gfortran
FFLAGS = -O2

heat: heat.o plate.o
	$(FC) $(FFLAGS) $^ -o $@

heat.o: plate.o

%.o: %.f90
	$(FC) $(FFLAGS) -c $<

clean:
	$(RM) heat *.o *.mod
