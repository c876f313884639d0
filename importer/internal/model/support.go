package model

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const primitiveRestart = "EXT_mesh_primitive_restart"

// supported lists the extensions that a file may require. They are matched whole, as a name says
// nothing of what an unknown one does to the data.
var supported = strings.Fields(
	// These are read, or skipped as they should be.
	`EXT_meshopt_compression KHR_mesh_quantization KHR_animation_pointer ` +
		// These leave a skeleton as it is. A level that depends on one is refused later.
		`KHR_draco_mesh_compression EXT_mesh_gpu_instancing ` + primitiveRestart +
		// These change only how a model looks, or describe it.
		` ADOBE_materials_clearcoat_specular ADOBE_materials_clearcoat_tint ADOBE_materials_thin_transparency
		CESIUM_primitive_outline EXT_lights_ies EXT_lights_image_based EXT_materials_bump EXT_mesh_features
		EXT_mesh_manifold EXT_mesh_primitive_edge_visibility EXT_texture_astc EXT_texture_avif EXT_texture_webp
		KHR_lights_punctual KHR_materials_anisotropy KHR_materials_clearcoat KHR_materials_common
		KHR_materials_diffuse_transmission KHR_materials_dispersion KHR_materials_emissive_strength KHR_materials_ior
		KHR_materials_iridescence KHR_materials_pbrSpecularGlossiness KHR_materials_sheen KHR_materials_specular
		KHR_materials_transmission KHR_materials_unlit KHR_materials_variants KHR_materials_volume
		KHR_node_hoverability KHR_node_selectability KHR_node_visibility
		KHR_technique_webgl KHR_techniques_webgl KHR_texture_basisu KHR_texture_transform KHR_xmp KHR_xmp_json_ld
		MPEG_texture_video MSFT_packing_normalRoughnessMetallic MSFT_packing_occlusionRoughnessMetallic
		MSFT_texture_dds NV_materials_mdl`)

var (
	version2 = regexp.MustCompile(`^2\.\d`)
	upTo20   = regexp.MustCompile(`^[01]\.\d+$|^2\.0+(\.\d+)?$`)
)

// checkSupport refuses a file that says that it needs more than this package can read.
func (d *document) checkSupport() error {
	if !version2.MatchString(d.Asset.Version) {
		return fmt.Errorf("not a glTF 2 file: asset.version is %.80q", d.Asset.Version)
	}
	if least := d.Asset.MinVersion; least != "" && !upTo20.MatchString(least) {
		return fmt.Errorf("its asset.minVersion is %.80q, and only glTF 2.0 is supported", least)
	}
	for _, name := range d.ExtensionsRequired {
		if !slices.Contains(supported, name) {
			return fmt.Errorf("it requires the extension %.80q, which is not supported", name)
		}
	}
	return nil
}
