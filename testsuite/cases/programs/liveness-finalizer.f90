! The loop's last value is read where no statement shows it.
module m
integer :: last=0
type t
 integer k
contains
 final :: fin
end type
contains
subroutine fin(x)
type(t) x
print *,last
end subroutine
subroutine work
type(t) x
real a(100)
x%k=1
do i=1,100
 last=i*2; a(i)=last
enddo
print *,a(3)
end subroutine
end module
use m
call work
end
