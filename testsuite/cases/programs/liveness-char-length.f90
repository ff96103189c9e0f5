! The loop's last value is read where no statement shows it.
common /c/ n
real a(100); n=1
do i=1,100
 n=i/10; a(i)=n
enddo
call show
print *,a(5)
end
subroutine show
common /c/ n
character(len=n) s
print *,len(s)
end
