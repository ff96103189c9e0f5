#define SCHEME 2
#define UPWIND(k) a((k)-1)
