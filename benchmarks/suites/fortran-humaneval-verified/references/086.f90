program anti_shuffle
  implicit none
  character(len=1000) :: s
  integer :: i, k, last
  character, allocatable :: c(:)

  read (*, '(a)') s
  c = characters(s)
  do i = 1, size(c)
    if (c(i) == ' ') cycle
    last = i + index(s(i + 1:), ' ') - 1
    k = i - 1 + minloc(c(i:last), dim=1)
    if (k /= i) c([i, k]) = c([k, i])
  end do
  print '(*(a))', c

contains

  function characters(string)
    character(len=*), intent(in) :: string
    character :: characters(len_trim(string))

    characters = transfer(string, 'a', size(characters))
  end function characters
end program anti_shuffle
