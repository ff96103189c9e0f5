! The first bound and the step are fixed before the loop changes their source.
integer a(200); a=0; a(1)=1; a(2)=1
do i=a(1),100,a(2)
 a(i)=a(i)+3
enddo
print *,sum(a),a(100:103)
end
