! gfortran takes P for contiguous, and packing it would hide that it is X%A.
type t
 real a,b
end type
type(t),target :: x(1000)
real,target :: y(1000)
real,pointer :: p(:),r(:)
x%a=1; x%b=2
p=>x%a
print *,is_contiguous(p)
do i=1,1000
 p(i)=p(i)+x(max(i-1,1))%a
enddo
print *,sum(x%a),sum(x%b)
call s(p)
print *,sum(x%a),sum(x%b)
! It also copies P in and out of a call when P is contiguous, which would hide that P overlaps R.
y=[(i,i=1,1000)]
p=>y(:999); r=>y(2:)
r=2*p
do i=1,999
 r(i)=r(i)+p(i)/2
enddo
print *,sum(y)
contains
subroutine s(q)
real q(:)
print *,is_contiguous(q)
do i=1,1000
 q(i)=q(i)+i
enddo
end subroutine
end
