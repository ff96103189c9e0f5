! The last bound is fixed before the loop changes its source.
integer a(200); a=0;a(1)=100
do i=1,a(1)
 a(i)=3
enddo
print *,i,sum(a)
end
