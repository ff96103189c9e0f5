#define N 5000
