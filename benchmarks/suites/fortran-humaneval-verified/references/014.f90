program all_prefixes
  implicit none
  character(len=1000) :: s
  integer :: i, j
  character(len=:), allocatable :: text

  read (*, '(a)') s
  do i = 1, len_trim(s)
    text = ''
    do j = 1, i
      if (s(j:j) == ' ') then
        text = text // '[s]'
      else
        text = text // s(j:j)
      end if
    end do
    write (*, '(a, 1x)', advance='no') text
  end do
end program all_prefixes
