! A callee reads the private N through the length of its dummy.
common n; integer a(100); character(20) c; c='x'; n=1
do i=1,100
 n=1+mod(i,9); call s(c,a(i))
enddo
print *,sum(a)
end
subroutine s(c,k)
common n; character(n) c
k=len(c)
end
