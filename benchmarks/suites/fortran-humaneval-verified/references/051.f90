program remove_vowels
  implicit none
  character(len=*), parameter :: vowels = 'aeiouAEIOU'
  character(len=1000) :: s
  integer :: k

  do
    read (*, '(a)', iostat=k) s
    if (k /= 0) exit
    print '(a)', trim(without(s, vowels))
  end do

contains

  function without(string, set) result(kept)
    character(len=*), intent(in) :: string, set
    character(len=len_trim(string)) :: kept

    kept = ''
    if (string /= '') write (kept, '(*(a))') pack(characters(string), index(set, characters(string)) == 0)
  end function without

  function characters(string)
    character(len=*), intent(in) :: string
    character :: characters(len_trim(string))

    characters = transfer(string, 'a', size(characters))
  end function characters
end program remove_vowels
