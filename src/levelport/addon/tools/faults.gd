extends RefCounted
## Finds the damage that a headless Godot loads without a word, and that shows as black or torn surfaces in a game.

const MOST_SURFACES := 256
const DDS_HEADER_BYTES := 128
const DDS_DX10_BYTES := 20
const DDS_HAS_MIP_COUNT := 0x20000
const DDS_CUBE := 0x200
const DXGI_RGB9E5 := 67
## Bytes in a block of 4 x 4 pixels.
const DDS_BLOCK_BYTES := {"DXT1": 8, "DXT3": 16, "DXT5": 16, "ATI1": 8, "ATI2": 16}
## Bytes in a pixel, for the formats that Direct3D names by a number: RGBA in 16-bit and in 32-bit floats.
const DDS_PIXEL_BYTES := {113: 8, 116: 16}

var found: Array[String] = []
var _seen: Dictionary[String, bool] = {}


## Inspects a resource file and all that it depends on.
func inspect_file(path: String) -> void:
	if _seen.has(path):
		return
	_seen[path] = true
	if not ResourceLoader.exists(path):
		found.append("%s: the file is missing" % path)
		return
	match path.get_extension():
		"dds":
			_inspect_dds(path)
		"gdshader":
			_inspect_shader(path)
	for dependency: String in ResourceLoader.get_dependencies(path):
		inspect_file(dependency.split("::")[-1])


## Inspects the vertices and indices of [param mesh], and returns its number of triangles.
func inspect_mesh(mesh: Mesh) -> int:
	if mesh.get_surface_count() > MOST_SURFACES:
		found.append("%s: only %d of the mesh's surfaces are drawn" % [mesh.resource_path, MOST_SURFACES])
	var corners := 0
	var box := mesh.get_aabb().grow(0.01 + 0.001 * mesh.get_aabb().size.length())
	for surface: int in mesh.get_surface_count():
		var arrays := mesh.surface_get_arrays(surface)
		if arrays.is_empty() or not arrays[Mesh.ARRAY_VERTEX] is PackedVector3Array:
			found.append("%s: surface %d has no vertices" % [mesh.resource_path, surface])
			continue
		var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX] if arrays[Mesh.ARRAY_INDEX] != null else []
		corners += vertices.size() if indices.is_empty() else indices.size()
		indices.sort()
		if not indices.is_empty() and (indices[0] < 0 or indices[-1] >= vertices.size()):
			found.append("%s: surface %d uses vertices that it does not have" % [mesh.resource_path, surface])
		if not _all_inside(vertices, box):
			found.append("%s: surface %d has vertices outside the mesh's bounds" % [mesh.resource_path, surface])
	@warning_ignore("integer_division")
	return corners / 3


func _all_inside(vertices: PackedVector3Array, box: AABB) -> bool:
	for vertex: Vector3 in vertices:
		if not (vertex.is_finite() and box.has_point(vertex)):
			return false
	return true


func _inspect_shader(path: String) -> void:
	var shader := load(path) as Shader
	if shader == null:
		return  # Godot has reported it.
	# Godot prints what is wrong, but not in which file. A shader that does not compile lists no uniforms.
	shader.code += "\nuniform float levelport_probe;\n"
	if shader.get_shader_uniform_list().is_empty():
		found.append("%s: the shader does not compile" % path)


func _inspect_dds(path: String) -> void:
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null:
		return  # Godot has reported it.
	var header := file.get_buffer(DDS_HEADER_BYTES + DDS_DX10_BYTES)
	header.resize(DDS_HEADER_BYTES + DDS_DX10_BYTES)
	var needed := _dds_bytes(header)
	if file.get_length() < needed:
		found.append("%s: the texture is cut short: %d of %d bytes" % [path, file.get_length(), needed])


## The size that a header promises. For a format that levelport does not write, the size of the header alone.
func _dds_bytes(header: PackedByteArray) -> int:
	var four_cc := header.slice(84, 88).get_string_from_ascii()
	var block_side := 1
	var block_bytes: int = DDS_PIXEL_BYTES.get(header.decode_u32(84), header.decode_u32(88) >> 3)
	var start := DDS_HEADER_BYTES
	if DDS_BLOCK_BYTES.has(four_cc):
		block_side = 4
		block_bytes = DDS_BLOCK_BYTES[four_cc]
	elif four_cc == "DX10":
		block_bytes = 4 if header.decode_u32(DDS_HEADER_BYTES) == DXGI_RGB9E5 else 0
		start += DDS_DX10_BYTES
	var mips := clampi(header.decode_u32(28), 1, 32) if header.decode_u32(8) & DDS_HAS_MIP_COUNT else 1
	var blocks := 0
	for mip: int in mips:
		var across := maxf(header.decode_u32(16) >> mip, 1.0) / block_side
		var down := maxf(header.decode_u32(12) >> mip, 1.0) / block_side
		blocks += ceili(across) * ceili(down)
	return start + blocks * block_bytes * (6 if header.decode_u32(112) & DDS_CUBE else 1)
