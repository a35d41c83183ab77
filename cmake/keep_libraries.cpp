// For sanitized programs. Once a Vulkan driver or layer is unloaded, what its globals held looks like a leak.
extern "C" int dlclose(void* /*library*/) {
    return 0;
}
