program decode_cyclic
  implicit none
  character(len=1000) :: s
  integer :: i
  character, allocatable :: c(:)

  read (*, '(a)') s
  c = characters(s)
  do i = 3, size(c), 3
    c(i - 2:i) = cshift(c(i - 2:i), -1)
  end do
  print '(*(a))', c

contains

  function characters(string)
    character(len=*), intent(in) :: string
    character :: characters(len_trim(string))

    characters = transfer(string, 'a', size(characters))
  end function characters
end program decode_cyclic
