// The kernel's packet filters, which Swift's Glibc module leaves out.
#include <linux/filter.h>
