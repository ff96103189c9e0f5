! Narrowing makes different subscripts equal.
integer a(0:200); integer(8) big
a=1
do i=1,100
 big=i*4294967296_8
 k=big
 a(k)=mod(a(k)*3+i,1001)
enddo
print *,a(0)
do i=1,100
 a(int(i*4294967296_8))=mod(a(int(i*4294967296_8))*3+i,1001)
enddo
print *,a(0)
end
