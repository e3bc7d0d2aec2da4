shader_type spatial;

#define LP_BACKDROP
#include "res://addons/levelport/runtime/sky.gdshaderinc"
