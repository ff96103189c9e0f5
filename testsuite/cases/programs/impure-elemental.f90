! An impure elemental call carries a counter.
integer b(3,100),counter; b=1; counter=0
do i=1,100
 call el(b(:,i))
enddo
print *,b(1,1),counter
contains
impure elemental subroutine el(x)
integer,intent(inout)::x
counter=mod(counter*3+x,101); x=counter
end subroutine
end
