! gfortran keeps the length of such a result in static storage.
module m
contains
function f(i) result(s)
character(:),allocatable::s
s=repeat('x',mod(i,50))
end function
subroutine g(i,k)
k=len(f(i)//f(i+7))
end subroutine
end module
use m
integer a(200000)
do i=1,200000
 call g(i,a(i))
enddo
print *,sum(a)
end
