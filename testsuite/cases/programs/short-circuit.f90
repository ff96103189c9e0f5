! The function may or may not be called.
logical f; integer a(100); t=0
do i=1,100
 a(i)=0
 if (mod(i,10)==0 .and. f(t,i)) a(i)=1
 a(i)=a(i)+t
enddo
print *,sum(a)
end
logical function f(t,i)
t=i; f=i>50
end
