! What goes with a maximum is computed only for the serial winners.
integer d(100); real a(100); d=0; d(1)=1; a=1; a(1)=5; s=0
do i=1,100
 if (a(i)>s) then
  s=a(i); k=100/d(i)
 endif
enddo
print *,s,k
end
