/* The textures and meshes that draw lists name, each loaded into OpenGL when it is first wanted. */
#ifndef PROPS_H
#define PROPS_H

#define GL_GLEXT_PROTOTYPES
#include <SDL_opengl.h>

enum { MAX_PROPS = 64 };

typedef struct MeshVertex {
    float position[4]; /* in metres, and then 1 */
    float uv[4];       /* of which the last two are 0 */
} MeshVertex;

typedef struct Prop {
    char key[256];
    GLuint name;          /* a texture, or a buffer of MeshVertex triangles; 0 if there is none to be had */
    GLsizei vertex_count; /* of a mesh */
} Prop;

/* Zero it and set the folder. Its OpenGL objects go with the context. */
typedef struct Props {
    const char* folder;
    Prop loaded[MAX_PROPS];
    int count;
} Props;

/* A key is the path, within the folder, of a PNG or OBJ file. */
const Prop* props_find(Props* props, const char* key);

#endif
