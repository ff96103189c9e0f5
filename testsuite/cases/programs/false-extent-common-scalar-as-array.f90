! The declared size is smaller than what is used.
common /c/ t
real a(100)
call s(a,t); print *,a(1)
call s2(a,x,x)
call s3(a)
end
subroutine s(a,x)
real a(100)
do i=1,100
 x=i; a(i)=x
enddo
call show
end
subroutine show
common /c/ t
print *,t
end
subroutine s2(a,x,y)
real a(100)
do i=1,100
 x=i; a(i)=x
enddo
print *,y
end
subroutine s3(a)
real a(100); common /d/ p,q
do i=1,100
 q=i; a(i)=q
enddo
call show2(p)
end
subroutine show2(v)
real v(2)
print *,v(2)
end
