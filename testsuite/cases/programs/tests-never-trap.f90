! Guards and tests must not touch what the loop would have left alone.
module m
real,allocatable::never(:,:); real,pointer::none(:)=>null()
type t
 integer,pointer::n=>null()
 real,allocatable::v(:)
end type
type(t),pointer::obj=>null()
integer,pointer::ip=>null()
integer,allocatable::ia(:)
contains
subroutine s(a,n,m,flag,mask)
real a(*); logical flag,mask(n)
do i=1,n
 if (m/=0) a(i+n/m)=a(i)+1
enddo
do i=1,n
 if (mask(i)) a(i+n/m)=a(i)+1
enddo
do i=1,n
 a(i)=a(i)+1
 if (mask(i)) a(i)=never(i,2)+none(i)
enddo
do i=1,n
 a(i)=a(i)+1
 if (flag) a(i)=obj%v(i)
enddo
do i=1,n
 if (mask(i)) a(i+ip)=a(i)
enddo
do i=1,n
 if (mask(i)) a(i+ia(1))=a(i)
enddo
do i=1,n
 if (mask(i)) a(i+obj%n)=a(i)
enddo
do i=1,n
 if (flag) then
  do j=1,ia(i)/m
   a(i)=a(i)+j
  enddo
 endif
enddo
end subroutine
end module
use m
real a(300); logical mask(100); a=0; mask=.false.
call s(a,100,command_argument_count(),command_argument_count()>0,mask); print *,sum(a)
end
