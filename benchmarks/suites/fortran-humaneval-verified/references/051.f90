program remove_vowels
  implicit none
  character(len=*), parameter :: vowels = 'aeiouAEIOU'
  character(len=1000) :: s
  integer :: k

  do
    read (*, '(a)', iostat=k) s
    if (k /= 0) exit
    print '(a)', without(s, vowels)
  end do

contains

  function without(string, set) result(kept)
    character(len=*), intent(in) :: string, set
    character(len=:), allocatable :: kept
    integer :: at

    kept = ''
    do at = 1, len_trim(string)
      if (index(set, string(at:at)) == 0) kept = kept // string(at:at)
    end do
  end function without
end program remove_vowels
