// It lifts its entity at `speed` metres a second, counts its ticks, and makes an entity of its own name.

#include <stdlib.h>
#include <string.h>

#include "rekindle.h"

typedef struct {
    float speed;
    uint32_t ticks;
} Riser;

static const RkType TYPES[] = {{.kind = RK_KIND_F32}, {.kind = RK_KIND_UINT, .length = 4}};

static const RkMember FIELDS[] = {
    {.name = RK_STR("speed"), .type_index = 0, .flags = RK_MEMBER_PUBLIC},
    {.name = RK_STR("ticks"), .type_index = 1},
};

static const RkBehaviour RISER = {.name = RK_STR("Riser"), .fields = FIELDS, .field_count = 2};
static const RkSchema SCHEMA = {TYPES, 2, &RISER, 1};

static const RkWorldTable *world;
static const RkEntityTable *entities;

static RkStatus open_library(const RkHost *host) {
    world = host->table(RK_WORLD_TABLE);
    entities = host->table(RK_ENTITY_TABLE);
    host->log(RK_LEVEL_INFO, (RkStr)RK_STR("opened"));
    if (world && entities && !host->table("rekindle.absent/1")) return RK_OK;
    host->fault((RkStr)RK_STR("a table is wrong"), (RkStr)RK_STR(__FILE__), __LINE__);
    return RK_FAULT;
}

static const RkSchema *schema(void) { return &SCHEMA; }

static void *create(uint32_t behaviour) {
    Riser *riser = malloc(sizeof *riser);
    if (riser) *riser = (Riser){.speed = 2.0f};
    return riser;
}

static RkStatus destroy(uint32_t behaviour, void *state) {
    free(state);
    return RK_OK;
}

// On a little-endian machine, a number is its own encoding.
static void *address_of(Riser *riser, uint32_t field) {
    return field == 0 ? (void *)&riser->speed : (void *)&riser->ticks;
}

static RkStatus save(uint32_t behaviour, void *state, uint32_t field, RkBytes *value) {
    *value = (RkBytes){address_of(state, field), 4};
    return RK_OK;
}

static RkStatus load(uint32_t behaviour, void *state, uint32_t field, RkBytes value) {
    memcpy(address_of(state, field), value.ptr, 4);
    return RK_OK;
}

static RkStatus run(uint32_t behaviour, const RkCall *call) {
    if (call->hook == RK_HOOK_START) {
        RkVec3 origin = {0};
        entities->create(call->world, world->name(call->world, call->instances[0].entity), origin);
        return RK_OK;
    }
    if (call->hook != RK_HOOK_UPDATE) return RK_UNUSED;
    for (size_t i = 0; i < call->instance_count; i++) {
        Riser *riser = call->instances[i].state;
        *call->cursor = call->instances[i].entity.index;
        call->transforms[*call->cursor].position[1] += riser->speed * call->dt;
        riser->ticks++;
    }
    return RK_OK;
}

static const void *table(const char *name) {
    static const RkBehaviourTable behaviours = {schema, create, destroy, save, load, run};
    return strcmp(name, RK_BEHAVIOUR_TABLE) == 0 ? &behaviours : NULL;
}

const RkLibrary rekindle_library = {.abi_version = RK_ABI_VERSION, .open = open_library, .table = table};
