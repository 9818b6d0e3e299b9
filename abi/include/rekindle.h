/* The Rekindle C ABI. Generated from the rekindle-abi crate: do not edit. */

#ifndef REKINDLE_H
#define REKINDLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Initialises an RkStr from a string literal.
#define RK_STR(literal) { (const uint8_t *)(literal), sizeof(literal) - 1 }

// The names of the tables. cbindgen cannot translate C strings, so they are repeated here.
#define RK_BEHAVIOUR_TABLE "rekindle.behaviours/1"
#define RK_WORLD_TABLE "rekindle.world/1"

// The one symbol that a library defines.
#ifdef __cplusplus
extern "C"
#else
extern
#endif
const struct RkLibrary rekindle_library;

// The version of the frozen core. A host refuses a library that states another.
#define RK_ABI_VERSION 1

// The field is the designer's: it is edited in the inspector and saved in scenes.
#define RK_MEMBER_PUBLIC 1

// `min` and `max` are set.
#define RK_MEMBER_RANGED 2

// The host's world. Opaque.
typedef struct RkWorld RkWorld;

// A moment in the life of an instance. A library answers `RK_UNUSED` to one it does not know.
typedef uint32_t RkHook;

// How a call into the library ended.
typedef uint32_t RkStatus;

// The importance of a log line.
typedef uint32_t RkLevel;

// What a type is, and so how its values are encoded. Numbers are little-endian, a count is a
// `uint32_t`, and there is no padding.
typedef uint32_t RkKind;

// Borrowed bytes. `ptr` may be null if `len` is 0.
typedef struct RkBytes {
  // The first byte.
  const uint8_t *ptr;
  // The number of bytes.
  size_t len;
} RkBytes;

// Borrowed UTF-8 text, with no terminator.
typedef struct RkBytes RkStr;

// What every host offers. It outlives the library, and any thread may call it.
typedef struct RkHost {
  // The host's `RK_ABI_VERSION`.
  uint32_t abi_version;
  // The host's table of that name, or null.
  const void *(*table)(const char *name);
  // Writes a line to the console.
  void (*log)(RkLevel level, RkStr message);
  // Gives the reason for a status that the running call is about to return. Call it where the
  // trouble is: the host notes the stack. `file` may be empty.
  void (*fault)(RkStr message, RkStr file, uint32_t line);
} RkHost;

// The type of `rekindle_library`, the one symbol that a library exports.
typedef struct RkLibrary {
  // The `RK_ABI_VERSION` that the library was built with. The first member in every version.
  uint32_t abi_version;
  // Called once, before anything else. May be null.
  RkStatus (*open)(const struct RkHost *host);
  // Called once, after the last instance is destroyed. May be null. A host that ends its
  // process calls neither this nor `destroy`.
  void (*close)(void);
  // The library's table of that name, or null. Tables stay valid until `close`.
  const void *(*table)(const char *name);
} RkLibrary;

// A field of a struct, or a variant of an enum.
typedef struct RkMember {
  // Unique among its siblings.
  RkStr name;
  // Earlier names, separated by spaces.
  RkStr was;
  // The tooltip.
  RkStr doc;
  // The heading that the inspector shows it under, if any.
  RkStr group;
  // An index into `RkSchema.types`.
  uint32_t type_index;
  // `RK_MEMBER_` bits.
  uint32_t flags;
  // The least value that the inspector offers.
  double min;
  // The greatest value that the inspector offers.
  double max;
} RkMember;

// A type. Members that its kind does not mention are ignored.
typedef struct RkType {
  // What it is.
  RkKind kind;
  // A size or a number of elements.
  uint32_t length;
  // An index into `RkSchema.types`.
  uint32_t element;
  // An index into `RkSchema.types`.
  uint32_t key;
  // For messages and tooltips.
  RkStr name;
  // The fields or variants.
  const struct RkMember *members;
  // The length of `members`.
  size_t member_count;
  // For a tuple, struct or enum, the encoded value that a new one starts from. May be empty.
  struct RkBytes initial;
} RkType;

// A behaviour. The defaults of its fields are those of an instance fresh from `create`.
typedef struct RkBehaviour {
  // Unique in the library.
  RkStr name;
  // Earlier names, separated by spaces.
  RkStr was;
  // The tooltip.
  RkStr doc;
  // The source file that defines it. May be empty.
  RkStr file;
  // The line in `file`.
  uint32_t line;
  // Lower runs earlier; ties go by name.
  int32_t order;
  // Everything that a reload keeps.
  const struct RkMember *fields;
  // The length of `fields`.
  size_t field_count;
  // The labels of its buttons in the inspector, separated by spaces.
  RkStr buttons;
} RkBehaviour;

// All that a library defines. Types refer to each other by index, so they may be recursive.
typedef struct RkSchema {
  // The types of all fields.
  const struct RkType *types;
  // The length of `types`.
  size_t type_count;
  // The behaviours, in any order.
  const struct RkBehaviour *behaviours;
  // The length of `behaviours`.
  size_t behaviour_count;
} RkSchema;

// A handle to an entity. All zeroes is no entity.
typedef struct RkEntity {
  // The entity's slot, which another may take after it dies.
  uint32_t index;
  // Tells the occupants of a slot apart. Starts at 1.
  uint32_t generation;
} RkEntity;

// A behaviour on an entity.
typedef struct RkInstance {
  // What `create` returned.
  void *state;
  // The entity that it is attached to, which is alive.
  struct RkEntity entity;
} RkInstance;

// A place relative to the parent. Y is up and -Z is forward. The host aligns it to 16 bytes.
typedef struct RkTransform {
  // A unit quaternion: x, y, z and w.
  float rotation[4];
  // In metres.
  float position[3];
  // A factor per axis.
  float scale[3];
  // Never read.
  uint32_t padding[2];
} RkTransform;

// A request to run one hook on many instances of one behaviour.
typedef struct RkCall {
  // The hook.
  RkHook hook;
  // Depends on the hook.
  uint32_t argument;
  // The instances, in the order to run them.
  const struct RkInstance *instances;
  // The length of `instances`.
  size_t instance_count;
  // Before running an instance, store its `entity.index` here, so that log lines and faults
  // name the entity.
  uint32_t *cursor;
  // The first argument of the functions in `RkWorldTable`.
  const struct RkWorld *world;
  // The local transform of each entity, by `RkEntity.index`, to read and write.
  struct RkTransform *transforms;
  // 0 before the first tick, then the number of the tick.
  uint64_t frame;
  // Game time in seconds.
  double time;
  // The length of a tick in seconds.
  float dt;
} RkCall;

// The table that every library has. `behaviour` is an index into `RkSchema.behaviours`, and
// `field` one into that behaviour's `fields`. No function may be null.
typedef struct RkBehaviourTable {
  // Describes the library; valid until `close`. Null is a fault.
  const struct RkSchema *(*schema)(void);
  // Makes an instance that holds its defaults. Null is a fault.
  void *(*create)(uint32_t behaviour);
  // Frees an instance.
  RkStatus (*destroy)(uint32_t behaviour, void *state);
  // Points `value` at the field's encoding, which stays valid until the next call.
  RkStatus (*save)(uint32_t behaviour, void *state, uint32_t field, struct RkBytes *value);
  // Sets a field from an encoding of its type.
  RkStatus (*load)(uint32_t behaviour, void *state, uint32_t field, struct RkBytes value);
  // Runs a hook, and stops at the first instance that faults.
  RkStatus (*run)(uint32_t behaviour, const struct RkCall *call);
} RkBehaviourTable;

// Questions about the world, to ask during `RkBehaviourTable.run` and on its thread. Any handle
// is safe to pass: a dead one has no name, no parent and no children.
typedef struct RkWorldTable {
  // Whether the handle names a living entity.
  bool (*is_alive)(const struct RkWorld *world, struct RkEntity entity);
  // The entity's name; valid until `run` returns.
  RkStr (*name)(const struct RkWorld *world, struct RkEntity entity);
  // The entity's parent, or no entity.
  struct RkEntity (*parent)(const struct RkWorld *world, struct RkEntity entity);
  // The child at `index`, or no entity past the last.
  struct RkEntity (*child)(const struct RkWorld *world, struct RkEntity entity, uint32_t index);
  // The next 64 bits from the world's seeded generator.
  uint64_t (*random)(const struct RkWorld *world);
} RkWorldTable;

// Once per instance, before any other hook.
#define RK_HOOK_START 0

// Each tick.
#define RK_HOOK_UPDATE 1

// Each tick, after every update.
#define RK_HOOK_LATE_UPDATE 2

// The script or its entity was switched back on.
#define RK_HOOK_ENABLED 3

// The script or its entity was switched off.
#define RK_HOOK_DISABLED 4

// A field was edited from outside.
#define RK_HOOK_CHANGED 5

// The instance was rebuilt from its saved fields.
#define RK_HOOK_RELOADED 6

// The script or its entity is about to be removed.
#define RK_HOOK_DESTROYED 7

// The button `RkCall.argument` was pressed.
#define RK_HOOK_BUTTON 8

// The call did its work.
#define RK_OK 0

// The call failed halfway, for the reason given to `RkHost.fault`.
#define RK_FAULT 1

// A value does not suit its field, for the reason given to `RkHost.fault`. Nothing changed.
#define RK_REJECTED 2

// The behaviour does not have this hook, so the host need not ask again.
#define RK_UNUSED 3

// Detail for the programmer.
#define RK_LEVEL_DEBUG 0

// Something happened.
#define RK_LEVEL_INFO 1

// Something looks wrong.
#define RK_LEVEL_WARNING 2

// Something is wrong.
#define RK_LEVEL_ERROR 3

// One byte, 0 or 1.
#define RK_KIND_BOOL 1

// A signed integer of `length` bytes: 1, 2, 4, 8 or 16.
#define RK_KIND_INT 2

// An unsigned integer of `length` bytes: 1, 2, 4, 8 or 16.
#define RK_KIND_UINT 3

// A `float`.
#define RK_KIND_F32 4

// A `double`.
#define RK_KIND_F64 5

// A count of bytes, then UTF-8 text.
#define RK_KIND_STRING 6

// `length` numbers of type `element`, shown on one row.
#define RK_KIND_VECTOR 7

// A quaternion: four floats, x, y, z and w.
#define RK_KIND_ROTATION 8

// Four floats: red, green and blue in sRGB, and alpha.
#define RK_KIND_COLOR 9

// Seconds as a `uint64_t`, then nanoseconds as a `uint32_t`.
#define RK_KIND_DURATION 10

// A deadline in game time: seconds as a `double`.
#define RK_KIND_TIMER 11

// An `RkEntity`. If `name` is not empty, the entity should have that component or behaviour.
#define RK_KIND_ENTITY 12

// The byte 0, or the byte 1 and then an `element`.
#define RK_KIND_OPTION 13

// `length` times `element`.
#define RK_KIND_ARRAY 14

// A count, then each `element`.
#define RK_KIND_LIST 15

// A list in which no element repeats.
#define RK_KIND_SET 16

// A count, then each `key` with its `element`.
#define RK_KIND_MAP 17

// Each of `members`, whose names do not matter. A tuple of one is shown as that member.
#define RK_KIND_TUPLE 18

// Each of `members`.
#define RK_KIND_STRUCT 19

// An index into `members` as a `uint32_t`, then a value of that member's type. A variant without
// data has an empty tuple.
#define RK_KIND_ENUM 20

// A string that holds JSON, which only the library can check.
#define RK_KIND_JSON 21

#endif  /* REKINDLE_H */
