! The inner loop's lower bound is not known, yet its upper one shows that a column is overrun.
real a(37,37); integer ix(37); a=1; ix=1+command_argument_count()
call s(a,ix,37); print *,sum(a)
end
subroutine s(a,ix,n)
real a(37,37); integer ix(*)
do j=2,n
 do i=ix(j),n
  a(i,j)=a(i+(j-2)*37,1)+1
 enddo
enddo
end
