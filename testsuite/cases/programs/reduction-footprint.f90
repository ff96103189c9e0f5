! A histogram is merged only where it exists.
real a(20,100),w(20); integer h(0:9),ix(100); h=0; n=20; m=0
call s(a,w,h,ix,n,m+command_argument_count()); print *,sum(a),h
end
subroutine s(a,w,h,ix,n,m)
real a(n,100),w(n); integer h(0:*),ix(*)
do j=1,100
 ix(j)=101-j
 do i=3,n
  w(i)=i*j
 enddo
 if (m>0) t=1./m
 call u(a(1,j),w,n)
 h(mod(j,10))=h(mod(j,10))+1
enddo
do j=1,100
 if (m>0) a(1,ix(j)+k)=t
 if (m>0) x=max(x,a(1,j))
 if (m>0) then
  if (a(1,j)>y) y=a(1,j)
  l=l+j
 endif
enddo
end
subroutine u(a,w,n)
real a(n),w(n)
a(1:2)=0; a(3:)=w(3:)
end
