// A shadow map holds depth alone.
void main() {}
