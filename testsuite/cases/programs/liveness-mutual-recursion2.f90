! The loop's last value is read where no statement shows it.
call a(0)
end
recursive subroutine a(level)
integer, save :: t
real x(100)
if (level==1) then
 print *,t
 return
endif
do i=1,100
 t=i; x(i)=t
enddo
call b
t=-1
print *,x(2)
end
recursive subroutine b
call a(1)
end
