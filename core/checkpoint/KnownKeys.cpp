#include "core/checkpoint/KnownKeys.h"

#include "core/checkpoint/formats/CheckpointFile.h"

#include <algorithm>
#include <map>
#include <sstream>

// Each list holds keys with spaces between them. KEY=VALUE is known only with that value, as JSON writes it.

namespace vitrine {
namespace {

using KeyList = std::string_view;

/// What transformers writes into the config of any model: book-keeping, and the settings of text generation.
constexpr KeyList anyTransformersModel =
    "architectures model_type id2label label2id num_labels problem_type dtype torch_dtype transformers_version "
    "name_or_path finetuning_task task_specific_params output_attentions output_hidden_states output_scores "
    "return_dict return_dict_in_generate torchscript use_bfloat16 tf_legacy_loss gradient_checkpointing use_cache "
    "attn_implementation chunk_size_feed_forward tie_word_embeddings tie_encoder_decoder tokenizer_class prefix "
    "bos_token_id eos_token_id pad_token_id sep_token_id decoder_start_token_id forced_bos_token_id "
    "forced_eos_token_id bad_words_ids suppress_tokens begin_suppress_tokens max_length min_length padding do_sample "
    "early_stopping num_beams num_beam_groups num_return_sequences diversity_penalty temperature top_k top_p typical_p "
    "repetition_penalty length_penalty exponential_decay_length_penalty no_repeat_ngram_size "
    "encoder_no_repeat_ngram_size remove_invalid_values cross_attention_hidden_size initializer_range "
    "initializer_factor is_encoder_decoder=false is_decoder=false add_cross_attention=false pruned_heads={}";

/// These are followed, or are plain from the tensors.
constexpr KeyList transformersSizes =
    "hidden_size num_hidden_layers num_attention_heads intermediate_size mlp_ratio hidden_act layer_norm_eps "
    "image_size patch_size num_channels qkv_bias query_bias key_bias value_bias proj_bias mlp_bias use_swiglu_ffn "
    "use_gated_mlp use_mask_token num_register_tokens rope_theta pooler_output_size pooler_act norm_pix_loss "
    "decoder_hidden_size decoder_intermediate_size decoder_num_attention_heads decoder_num_hidden_layers "
    "vision_config vision_config_dict text_config text_config_dict projection_dim projection_size vocab_size "
    "max_position_embeddings vision_use_head";

/// These act only in training, in the classes that serve as a detector's backbone, or nowhere in the library.
constexpr KeyList transformersUnused =
    "dropout attention_dropout hidden_dropout_prob attention_probs_dropout_prob classifier_dropout "
    "classifier_dropout_prob drop_path_rate layerscale_value logit_scale_init_value mask_ratio encoder_stride "
    "pos_embed_shift pos_embed_jitter pos_embed_rescale out_features out_indices stage_names apply_layernorm "
    "reshape_hidden_states interpolate_antialias interpolate_offset";

constexpr KeyList timmTopLevel = "architecture num_classes num_features global_pool model_args pretrained_cfg labels "
                                 "label_names label_descriptions do_pooling";

constexpr KeyList timmPretrained =
    "input_size interpolation crop_pct crop_mode mean std num_classes tag label_names label_descriptions url file "
    "state_dict hf_hub_id hf_hub_filename source architecture custom_load test_input_size min_input_size "
    "fixed_input_size test_crop_pct pool_size test_pool_size first_conv classifier license description origin_url "
    "paper_name paper_ids notes label_offset=0";

constexpr KeyList timmArguments =
    "img_size patch_size in_chans num_classes global_pool embed_dim depth num_heads mlp_ratio qkv_bias init_values "
    "class_token no_embed_class norm_layer dynamic_img_size dynamic_img_pad drop_rate pos_drop_rate patch_drop_rate "
    "proj_drop_rate attn_drop_rate drop_path_rate drop_block_rate device dtype pretrained scriptable exportable "
    "no_jit qk_norm=false";

constexpr KeyList timmPlainArguments =
    "proj_bias reg_tokens pre_norm final_norm fc_norm pool_include_prefix act_layer attn_layer embed_norm_layer "
    "weight_init fix_init pos_embed=\"learn\" scale_attn_norm=false scale_mlp_norm=false";

constexpr KeyList timmRotaryArguments =
    "num_reg_tokens swiglu_mlp swiglu_align_to rope_temperature use_fc_norm use_pre_transformer_norm "
    "attn_pool_mlp_ratio attn_pool_num_heads head_init_scale rope_shift_coords rope_jitter_coords rope_rescale_coords "
    "use_post_transformer_norm qkv_fused=true scale_mlp=false scale_attn_inner=false attn_type=\"eva\" "
    "attn_only_layer_scale=false use_abs_pos_emb=false use_rot_pos_emb=true rope_type=\"dinov3\" "
    "rope_rotate_half=true rope_grid_offset=0.0 rope_grid_indexing=\"ij\" use_post_norm=false";

constexpr KeyList transformersStages =
    "depths embed_dim num_heads num_layers window_size use_absolute_embeddings path_norm patch_norm embedding_size "
    "hidden_sizes layer_type downsample_in_first_stage downsample_in_bottleneck";
constexpr KeyList timmStagedArguments = "depths window_size strict_img_size layers channels base_width zero_init_last "
                                        "always_partition=false output_stride=32";

constexpr KeyList processorKeys =
    "image_processor_type feature_extractor_type processor_class do_resize size default_to_square resample "
    "do_center_crop crop_size do_rescale rescale_factor do_normalize image_mean image_std do_convert_rgb data_format "
    "input_data_format device return_tensors disable_grouping image_seq_length pad_size transformers_version "
    "do_pad=false use_square_size=false";

/// requirePlainLora judges the last of these.
constexpr KeyList adapterKeys =
    "peft_type peft_version task_type auto_mapping base_model_name_or_path revision inference_mode r rank_pattern "
    "lora_alpha alpha_pattern lora_dropout target_modules exclude_modules modules_to_save layers_to_transform "
    "layers_pattern bias lora_bias use_rslora use_dora fan_in_fan_out megatron_core runtime_config loftq_config "
    "eva_config qalora_group_size ensure_weight_tying merge_weights init_lora_weights use_qalora layer_replication "
    "target_parameters trainable_token_indices alora_invocation_tokens arrow_config kasa_config use_bdlora";

void requireKnownKeys(const Config& object, std::initializer_list<KeyList> lists)
{
    std::map<std::string, std::string> known;
    for (const KeyList list : lists) {
        std::istringstream words{std::string(list)};
        for (std::string word; words >> word;) {
            const std::size_t sign = std::min(word.find('='), word.size());
            known[word.substr(0, sign)] = word.substr(std::min(sign + 1, word.size()));
        }
    }
    for (const Config& entry : object.isObject() ? object.members() : std::vector<Config>()) {
        // The libraries keep their private book-keeping under names that start with an underscore.
        if (!entry || entry.key().starts_with('_'))
            continue;
        const auto found = known.find(entry.key());
        if (found == known.end()) {
            refuseCheckpoint(entry.file(),
                             "Vitrine does not know the key " + inQuotes(entry.key()) +
                                 ", which may change the model's numbers.",
                             "If it is only a note, remove it from the file.");
        }
        if (!found->second.empty() && entry.written() != found->second) {
            refuseCheckpoint(entry.file(),
                             "The key " + inQuotes(entry.key()) +
                                 " changes the model's numbers, and is supported "
                                 "only as " +
                                 found->second + ".",
                             "Use a model without it.");
        }
    }
}

} // namespace

void requireKnownTransformersKeys(const Config& config)
{
    for (const Config& part : {config, config["vision_config"], config["vision_config_dict"], config["text_config"],
                               config["text_config_dict"]})
        requireKnownKeys(part, {anyTransformersModel, transformersSizes, transformersUnused});
}

void requireKnownTimmKeys(const Config& config, bool isRotary)
{
    // Old configs have their preprocessing at the top level, and transformers' wrapper adds its own keys there.
    requireKnownKeys(config, {timmTopLevel, timmPretrained, anyTransformersModel});
    requireKnownKeys(config["pretrained_cfg"], {timmPretrained});
    requireKnownKeys(config["model_args"], {timmArguments, isRotary ? timmRotaryArguments : timmPlainArguments});
}

void requireKnownStagedKeys(const Config& config, bool isTimms)
{
    if (!isTimms)
        return requireKnownKeys(config,
                                {anyTransformersModel, transformersSizes, transformersStages, transformersUnused});
    requireKnownKeys(config, {timmTopLevel, timmPretrained, anyTransformersModel});
    requireKnownKeys(config["pretrained_cfg"], {timmPretrained});
    requireKnownKeys(config["model_args"], {timmArguments, timmStagedArguments, "norm_layer=null"});
}

void requireKnownProcessorKeys(const Config& settings, bool cropsByShare)
{
    requireKnownKeys(settings, {processorKeys, cropsByShare ? "crop_pct" : ""});
    requireKnownKeys(settings["size"], {"height width shortest_edge"});
    requireKnownKeys(settings["crop_size"], {"height width"});
}

void requireKnownAdapterKeys(const Config& config)
{
    requireKnownKeys(config, {adapterKeys});
}

void requireKnownOpenClipKeys(const Config& config)
{
    const Config model = config["model_cfg"];
    requireKnownKeys(config, {"model_cfg preprocess_cfg"});
    requireKnownKeys(model, {"embed_dim quick_gelu vision_cfg text_cfg custom_text init_logit_scale"});
    requireKnownKeys(model["vision_cfg"], {"image_size layers width head_width mlp_ratio patch_size patch_dropout "
                                           "output_tokens pool_type=\"tok\" attentional_pool=false no_ln_pre=false "
                                           "final_ln_after_pool=false pos_embed_type=\"learnable\""});
    requireKnownKeys(model["text_cfg"], {"context_length vocab_size width heads layers mlp_ratio output_tokens "
                                         "pool_type=\"argmax\" no_causal_mask=false embed_cls=false"});
    requireKnownKeys(config["preprocess_cfg"], {"mean std size interpolation resize_mode fill_color mode=\"RGB\""});
}

} // namespace vitrine
