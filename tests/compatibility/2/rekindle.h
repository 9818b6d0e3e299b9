/* The Rekindle C ABI. Generated from the rekindle-abi crate: do not edit. */

#ifndef REKINDLE_H
#define REKINDLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Initialises an RkStr from a string literal.
#define RK_STR(literal) { (const uint8_t *)(literal), sizeof(literal) - 1 }

// The names of the tables. cbindgen cannot translate C strings, so they are repeated here.
#define RK_ART_TABLE "rekindle.art/1"
#define RK_BEHAVIOUR_TABLE "rekindle.behaviours/1"
#define RK_COLLIDER_TABLE "rekindle.colliders/1"
#define RK_ENTITY_TABLE "rekindle.entities/1"
#define RK_FILE_TABLE "rekindle.files/1"
#define RK_IMPLEMENTOR_TABLE "rekindle.implementors/1"
#define RK_INPUT_TABLE "rekindle.input/1"
#define RK_LISTEN_TABLE "rekindle.listen/1"
#define RK_MESSAGE_TABLE "rekindle.messages/1"
#define RK_PHYSICS_TABLE "rekindle.physics/1"
#define RK_PRESENTATION_TABLE "rekindle.presentation/1"
#define RK_SAVE_TABLE "rekindle.saves/1"
#define RK_SERVICE_TABLE "rekindle.services/1"
#define RK_SHELL_TABLE "rekindle.shell/1"
#define RK_TASK_TABLE "rekindle.tasks/1"
#define RK_TRAIT_TABLE "rekindle.traits/1"
#define RK_WIDGET_TABLE "rekindle.widgets/1"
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

// The height of the picture in HUD units, whatever its size in pixels.
#define RK_HUD_HEIGHT 720.0

// It is shared state rather than a behaviour: the world has one instance, and runs no hook on it.
#define RK_BEHAVIOUR_GLOBAL 1

// A global that is the player's settings: it is loaded as the game starts, and no saved game has it.
#define RK_BEHAVIOUR_SETTINGS 2

// The field is the designer's: it is edited in the inspector and saved in scenes.
#define RK_MEMBER_PUBLIC 1

// `min` and `max` are set.
#define RK_MEMBER_RANGED 2

// How many gamepads are told apart.
#define RK_MAX_PADS 8

// The host's world. Opaque.
typedef struct RkWorld RkWorld;

// A moment in the life of an instance. A library answers `RK_UNUSED` to one it does not know.
typedef uint32_t RkHook;

// What to know entities by.
typedef uint32_t RkBy;

// How a call into the library ended.
typedef uint32_t RkStatus;

// The importance of a log line.
typedef uint32_t RkLevel;

// What a HUD item is.
typedef uint32_t RkHudKind;

// What a type is, and so how its values are encoded. Numbers are little-endian, a count is a
// `uint32_t`, and there is no padding.
typedef uint32_t RkKind;

// What becomes of the pointer over the game.
typedef uint32_t RkCursor;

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
  // Earlier names, separated by spaces. One with dots is a path into a struct.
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
  // `RK_BEHAVIOUR_` bits.
  uint32_t flags;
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
  // One event for each instance, if the hook has them.
  const void *events;
  // Before running an instance, store its `entity.index` here, so that log lines and faults
  // name the entity.
  uint32_t *cursor;
  // The first argument of the functions in the host's tables.
  struct RkWorld *world;
  // The local transform of each entity, by `RkEntity.index`, to read and write.
  struct RkTransform *transforms;
  // 0 before the first tick, then the number of the tick.
  uint64_t frame;
  // Game time in seconds.
  double time;
  // The game time that this tick takes.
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

// The hierarchy, time and chance. A dead entity has no name, no parent and no children.
typedef struct RkWorldTable {
  // Whether the handle names a living entity.
  bool (*is_alive)(struct RkWorld *world, struct RkEntity entity);
  // The entity's name; valid until `run` returns, or the entity is renamed.
  RkStr (*name)(struct RkWorld *world, struct RkEntity entity);
  // The entity's parent, or no entity.
  struct RkEntity (*parent)(struct RkWorld *world, struct RkEntity entity);
  // The child at `index`, or no entity past the last.
  struct RkEntity (*child)(struct RkWorld *world, struct RkEntity entity, uint32_t index);
  // The next 64 bits from the world's seeded generator.
  uint64_t (*random)(struct RkWorld *world);
  // What takes the place of `RkCall.transforms` after a function that moves them.
  struct RkTransform *(*transforms)(struct RkWorld *world);
  // Whether a function that may fault has done so. `run` should then return `RK_FAULT` at once.
  bool (*has_faulted)(struct RkWorld *world);
  // The seconds of game time in one of real time.
  float (*time_scale)(struct RkWorld *world);
  // Sets that, from the next tick on.
  void (*set_time_scale)(struct RkWorld *world, float scale);
  // The length of a tick at time scale 1.
  double (*tick_seconds)(struct RkWorld *world);
  // Whether this tick has been played before.
  bool (*is_replaying)(struct RkWorld *world);
} RkWorldTable;

// A point or a direction.
typedef struct RkVec3 {
  // X, Y and Z.
  float xyz[3];
} RkVec3;

// A list of entities, valid until the next call to the host.
typedef struct RkEntities {
  // The first.
  const struct RkEntity *ptr;
  // How many there are.
  size_t len;
} RkEntities;

// A type that is described where it is used, rather than in the schema. It stays unchanged and
// at one address until `close`, because the host remembers it by that address.
typedef struct RkValueType {
  // Its name in the code. A type keeps its name when its members change.
  RkStr name;
  // The type and all that it is made of.
  const struct RkType *types;
  // The length of `types`.
  size_t type_count;
  // An index into `types`.
  uint32_t root;
} RkValueType;

// An encoded value, with its type.
typedef struct RkValue {
  // The type.
  const struct RkValueType *of;
  // The encoding.
  struct RkBytes bytes;
} RkValue;

// Making, finding and changing entities. A change to a dead entity is a warning and does nothing.
typedef struct RkEntityTable {
  // Adds an entity with nothing but a transform. May fault, and moves the transforms.
  struct RkEntity (*create)(struct RkWorld *world, RkStr name, struct RkVec3 position);
  // Adds an instance of a prefab, or gives no entity. May fault, moves the transforms, and calls
  // the library's `create`, `load` and `save`.
  struct RkEntity (*spawn)(struct RkWorld *world, RkStr prefab, struct RkVec3 position);
  // Removes an entity and its children at the end of the tick.
  void (*destroy)(struct RkWorld *world, struct RkEntity entity);
  // Whether it will be removed at the end of the tick.
  bool (*is_doomed)(struct RkWorld *world, struct RkEntity entity);
  // Whether it and all its parents are switched on.
  bool (*is_active)(struct RkWorld *world, struct RkEntity entity);
  // Sets its own switch. Its scripts follow at the end of the tick.
  void (*set_active)(struct RkWorld *world, struct RkEntity entity, bool is_active);
  // Gives it another name, which ends the life of the text that `name` gave for it.
  void (*set_name)(struct RkWorld *world, struct RkEntity entity, RkStr name);
  // Gives it another parent, or none, and keeps its local transform. False if that is refused.
  bool (*set_parent)(struct RkWorld *world, struct RkEntity entity, struct RkEntity parent);
  // Says that it has jumped in this tick, so that it is not drawn on the way.
  void (*note_jump)(struct RkWorld *world, struct RkEntity entity);
  // Whether it has this trait.
  bool (*has)(struct RkWorld *world, struct RkEntity entity, RkBy by, RkStr key);
  // The first `limit` entities with this trait, oldest first. Only a name finds inactive ones.
  struct RkEntities (*find)(struct RkWorld *world, RkBy by, RkStr key, uint32_t limit);
  // Adds a behaviour or a component with its defaults, unless it is there. May fault, and calls
  // the library's `create`.
  void (*attach)(struct RkWorld *world, struct RkEntity entity, RkStr component);
  // Removes a component at once, or a behaviour at the end of the tick.
  void (*detach)(struct RkWorld *world, struct RkEntity entity, RkStr component);
  // Sets a script's switch. The script follows at the end of the tick.
  void (*set_enabled)(struct RkWorld *world,
                      struct RkEntity entity,
                      uint32_t behaviour,
                      bool is_enabled);
  // The state of the entity's script, or null. It lives at least until `run` returns.
  void *(*script)(struct RkWorld *world, struct RkEntity entity, uint32_t behaviour);
  // The state of a global. It lives until `run` returns, or a saved game is loaded.
  void *(*global)(struct RkWorld *world, uint32_t behaviour);
  // A built-in component as a struct of type `of`, whose members are matched by name.
  struct RkBytes (*component)(struct RkWorld *world,
                              struct RkEntity entity,
                              RkStr name,
                              const struct RkValueType *of);
  // Sets the members of a built-in component that `value` has, and adds it if need be.
  void (*set_component)(struct RkWorld *world,
                        struct RkEntity entity,
                        RkStr name,
                        struct RkValue value);
  // A property as a value of type `of`.
  struct RkBytes (*property)(struct RkWorld *world,
                             struct RkEntity entity,
                             RkStr name,
                             const struct RkValueType *of);
  // Sets a property, or adds it.
  void (*set_property)(struct RkWorld *world,
                       struct RkEntity entity,
                       RkStr name,
                       struct RkValue value);
  // Removes a property.
  void (*remove_property)(struct RkWorld *world, struct RkEntity entity, RkStr name);
} RkEntityTable;

// The project's files, by their paths in it, and saved games.
typedef struct RkFileTable {
  // A text asset. It stays valid until `run` returns.
  RkStr (*text)(struct RkWorld *world, RkStr path);
  // A number that changes when the file does; 0 if there is no such file.
  uint64_t (*revision)(struct RkWorld *world, RkStr path);
  // Replaces every entity with those of a scene, at the end of the tick.
  void (*load_scene)(struct RkWorld *world, RkStr path);
  // The same for the scene that is playing.
  void (*restart_scene)(struct RkWorld *world);
  // Stores every global. May fault, and calls the library's `save`.
  void (*save_game)(struct RkWorld *world, RkStr slot);
  // Replaces every global, or gives false. May fault, and calls all of the library's functions
  // but `run`.
  bool (*load_game)(struct RkWorld *world, RkStr slot);
} RkFileTable;

// A key, button, stick or action in one tick.
typedef struct RkControl {
  // X to the right and Y up. A button has only X, from 0 to 1.
  float value[2];
  // Whether it is down, or was for a moment since the last tick.
  bool is_held;
  // Whether it went down since the last tick.
  bool was_pressed;
  // Whether it came up since the last tick.
  bool was_released;
} RkControl;

// What the player does.
typedef struct RkInputTable {
  // An action of the project, or a control such as `Space`, `MouseLeft` or `PadLeftStick`.
  // `Pointer` is a share of the picture from its top left, and `Screen` its size in pixels.
  struct RkControl (*control)(struct RkWorld *world, RkStr name);
} RkInputTable;

// Spares a waiting task the messages that it has no use for.
typedef struct RkListenTable {
  // After a `suspend` with `hears_messages`: has only the topics that are named so resume the task.
  void (*listen)(struct RkWorld *world, uint64_t task, RkStr topic);
} RkListenTable;

// Messages, which arrive in the next tick. Sending may fault.
typedef struct RkMessageTable {
  // Has a script hear `topic` when it is sent to its entity or to all, or, unless `address` is
  // empty, when it is sent there or to all. For the subscribe hook.
  void (*subscribe)(struct RkWorld *world,
                    struct RkEntity entity,
                    uint32_t behaviour,
                    RkStr address,
                    RkStr topic,
                    const struct RkValueType *of);
  // Sends to an entity.
  void (*send)(struct RkWorld *world,
               struct RkEntity sender,
               struct RkEntity receiver,
               RkStr topic,
               struct RkValue payload);
  // Sends to a named address, or to all if that is empty.
  void (*publish)(struct RkWorld *world,
                  struct RkEntity sender,
                  RkStr address,
                  RkStr topic,
                  struct RkValue payload);
  // The payload of a message to the entity, or to all, that arrived in this tick: the one at
  // `index` among those of this topic and type.
  struct RkBytes (*heard)(struct RkWorld *world,
                          struct RkEntity entity,
                          RkStr topic,
                          const struct RkValueType *of,
                          uint32_t index);
} RkMessageTable;

// Where a ray or a moving shape met a collider.
typedef struct RkHit {
  // What it met, or no entity.
  struct RkEntity entity;
  // The point on that.
  struct RkVec3 point;
  // The direction away from it there.
  struct RkVec3 normal;
  // The metres travelled.
  float distance;
} RkHit;

// Which colliders a query sees.
typedef struct RkFilter {
  // Only this layer, unless it is empty.
  RkStr layer;
  // Not this entity's.
  struct RkEntity except;
  // Whether triggers count.
  bool with_triggers;
} RkFilter;

// How far a collider can move.
typedef struct RkSlide {
  // The motion that is possible.
  struct RkVec3 moved;
  // The last thing in its way.
  struct RkHit hit;
  // Whether it ends up standing on something.
  bool is_grounded;
} RkSlide;

// Questions about colliders, in world space. They see each where the last physics step left it.
typedef struct RkPhysicsTable {
  // The nearest collider along a ray. `direction` has length 1.
  struct RkHit (*raycast)(struct RkWorld *world,
                          struct RkVec3 origin,
                          struct RkVec3 direction,
                          float max_distance,
                          struct RkFilter filter);
  // The entities that touch a box along the axes, grown by `radius`; oldest first.
  struct RkEntities (*overlap)(struct RkWorld *world,
                               struct RkVec3 center,
                               struct RkVec3 size,
                               float radius,
                               struct RkFilter filter);
  // Slides the entity's collider along what is in its way. The caller moves the entity.
  struct RkSlide (*slide)(struct RkWorld *world, struct RkEntity entity, struct RkVec3 motion);
} RkPhysicsTable;

// Something to draw over the game.
typedef struct RkHudItem {
  // What it is.
  RkHudKind kind;
  // The point of the picture, and of the item, that `offset` joins: shares from the top left.
  float anchor[2];
  // To the right and down.
  float offset[2];
  // Its width and height.
  float size[2];
  // sRGB and alpha.
  float color[4];
  // The height of its letters.
  float font_size;
  // From 0 to 1.
  float amount;
  // Depends on the kind.
  RkStr text;
} RkHudItem;

// What the player sees and hears, besides meshes. Drawings last until the next tick begins.
typedef struct RkPresentationTable {
  // Draws over the game.
  void (*draw_hud)(struct RkWorld *world, struct RkHudItem item);
  // Draws a line in world space. `color` is `0xrrggbbaa`.
  void (*draw_line)(struct RkWorld *world, struct RkVec3 from, struct RkVec3 to, uint32_t color);
  // Plays a sound once. A `volume` of 1 is as recorded.
  void (*play_sound)(struct RkWorld *world, RkStr path, float volume);
  // Sets the volume of a sound that loops while the entity lives. 0 stops it.
  void (*loop_sound)(struct RkWorld *world, struct RkEntity entity, RkStr path, float volume);
} RkPresentationTable;

// The functions that a program which embeds Rekindle adds for behaviours.
typedef struct RkServiceTable {
  // Calls the service of that name, and returns its answer as the type `answer`. Null, with a
  // warning, if there is no such service or a value does not suit it.
  struct RkBytes (*call)(struct RkWorld *world,
                         RkStr name,
                         struct RkValue request,
                         const struct RkValueType *answer);
} RkServiceTable;

// What a task waits for.
typedef struct RkWait {
  // The game time to resume at. A past one means the next tick.
  double until;
  // Whether a message to its entity, or to all, resumes it sooner.
  bool hears_messages;
  // The same in words, for the inspector.
  RkStr description;
} RkWait;

// Coroutines. The host keeps their bytes in its checkpoints, and says when each is due.
typedef struct RkTaskTable {
  // Adds a task to a script, or gives 0. May fault.
  uint64_t (*start)(struct RkWorld *world,
                    struct RkEntity entity,
                    uint32_t behaviour,
                    RkStr routine,
                    struct RkBytes arguments);
  // Stores a task's progress.
  void (*suspend)(struct RkWorld *world, uint64_t task, struct RkBytes journal, struct RkWait wait);
  // Stops a task that cannot go on with this code. The next build gets another try.
  void (*halt)(struct RkWorld *world, uint64_t task, RkStr reason);
  // Forgets a task, finished or not.
  void (*end)(struct RkWorld *world, uint64_t task);
  // Whether the task has yet to end.
  bool (*exists)(struct RkWorld *world, uint64_t task);
  // A number for a type, which means the same to every later build in this game.
  uint32_t (*layout)(struct RkWorld *world, const struct RkValueType *of);
  // A value of an earlier `layout` as one of type `of`, if nothing in it is lost.
  struct RkBytes (*convert)(struct RkWorld *world,
                            uint32_t layout,
                            struct RkBytes value,
                            const struct RkValueType *of);
} RkTaskTable;

// The event of the two collision hooks.
typedef struct RkCollision {
  // The other entity.
  struct RkEntity other;
  // Where they touch, or zero for a trigger or an exit.
  struct RkVec3 point;
  // The direction away from the other there, or zero likewise.
  struct RkVec3 normal;
  // Whether either is a trigger.
  bool is_trigger;
} RkCollision;

// The event of the message hook.
typedef struct RkMessage {
  // Its topic.
  RkStr topic;
  // Who sent it, which may be dead by now; or no entity.
  struct RkEntity sender;
  // The name of the type that the script subscribed with.
  RkStr type_name;
  // A value of that type.
  struct RkBytes payload;
} RkMessage;

// The event of the two task hooks. The library answers with `suspend`, `halt` or `end`.
typedef struct RkTask {
  // Never 0, and never used again.
  uint64_t id;
  // As given to `start`.
  RkStr routine;
  // As given to `start`.
  struct RkBytes arguments;
  // As last given to `suspend`; empty at first.
  struct RkBytes journal;
} RkTask;

// A hit, with the part of the body that was met.
typedef struct RkColliderHit {
  // The hit.
  struct RkHit hit;
  // The entity with that collider.
  struct RkEntity collider;
} RkColliderHit;

// A shape to cast: a box, grown by `radius`. With neither size nor radius, it is a ray.
typedef struct RkProbe {
  // The box's edges.
  struct RkVec3 size;
  // How it is turned: a unit quaternion, x, y, z and w.
  float rotation[4];
  // In metres.
  float radius;
} RkProbe;

// A slide, likewise.
typedef struct RkColliderSlide {
  // The slide.
  struct RkSlide slide;
  // The entity with the collider of its hit.
  struct RkEntity collider;
} RkColliderSlide;

// The entities with the two colliders through which two bodies touch.
typedef struct RkColliders {
  // That of the entity which asks.
  struct RkEntity own;
  // That of the other.
  struct RkEntity other;
} RkColliders;

// Physics that tells the colliders of a body apart, and joints.
typedef struct RkColliderTable {
  // The first collider that a shape meets on its way. `direction` has length 1.
  struct RkColliderHit (*cast)(struct RkWorld *world,
                               struct RkProbe probe,
                               struct RkVec3 origin,
                               struct RkVec3 direction,
                               float max_distance,
                               struct RkFilter filter);
  // As `RkPhysicsTable.slide`.
  struct RkColliderSlide (*slide)(struct RkWorld *world,
                                  struct RkEntity entity,
                                  struct RkVec3 motion);
  // Those that the entity's body has met and not yet parted from; oldest first.
  struct RkEntities (*touching)(struct RkWorld *world, struct RkEntity entity);
  // For the collision hooks: the colliders of an event.
  struct RkColliders (*colliders)(struct RkWorld *world,
                                  struct RkEntity entity,
                                  struct RkEntity other);
  // Has the entity's `Joint` hold it to another, or with none to the world.
  void (*join)(struct RkWorld *world, struct RkEntity entity, struct RkEntity other);
} RkColliderTable;

// Finds a script by its trait.
typedef struct RkImplementorTable {
  // The behaviour's name of the entity's first script with that trait. One that is enabled goes
  // before one that is not.
  RkStr (*implementor)(struct RkWorld *world, struct RkEntity entity, RkStr name);
} RkImplementorTable;

// The slots of saved games, and the player's settings.
typedef struct RkSaveTable {
  // Whether a slot holds a saved game.
  bool (*has_slot)(struct RkWorld *world, RkStr slot);
  // The names of all that do, in order and one to a line.
  RkStr (*slots)(struct RkWorld *world);
  // Empties a slot.
  void (*delete_slot)(struct RkWorld *world, RkStr slot);
  // Stores the globals with `RK_BEHAVIOUR_SETTINGS`. May fault, and calls the library's `save`.
  void (*save_settings)(struct RkWorld *world);
} RkSaveTable;

// The program around a game: its end, its window, its volume, and its devices.
typedef struct RkShellTable {
  // Ends the game after this tick.
  void (*quit)(struct RkWorld *world);
  // Names the window.
  void (*set_window_title)(struct RkWorld *world, RkStr title);
  // Asks for a size, in the desktop's points.
  void (*set_window_size)(struct RkWorld *world, uint32_t width, uint32_t height);
  // What `set_fullscreen` was last given.
  bool (*is_fullscreen)(struct RkWorld *world);
  // Asks for the whole screen, or for a window.
  void (*set_fullscreen)(struct RkWorld *world, bool is_fullscreen);
  // What `set_cursor` was last given.
  RkCursor (*cursor)(struct RkWorld *world);
  // Shows, hides or locks the pointer.
  void (*set_cursor)(struct RkWorld *world, RkCursor cursor);
  // The factor on every sound.
  float (*volume)(struct RkWorld *world);
  // Sets that.
  void (*set_volume)(struct RkWorld *world, float volume);
  // The text that was typed since the last tick. It stays valid until `run` returns.
  RkStr (*typed)(struct RkWorld *world);
  // The connected gamepads: bit 0 is pad 1.
  uint32_t (*pads)(struct RkWorld *world);
  // As `RkInputTable.control`, on the one gamepad of this number.
  struct RkControl (*pad_control)(struct RkWorld *world, uint32_t pad, RkStr name);
} RkShellTable;

// Which behaviours stand in for which traits. A trait's name starts with `dyn `, and goes wherever
// the name of a component does: in `has`, in `find` and in the type of a reference.
typedef struct RkTraitTable {
  // The names of a behaviour's traits, one to a line. They stay valid until the next call.
  RkStr (*implemented)(uint32_t behaviour);
} RkTraitTable;

// What the player did with a widget in this tick.
typedef struct RkResponse {
  // For a menu, row or column: what its items give as their `group`.
  uint64_t group;
  // A text field's new `value`, or null if that is as it was.
  RkStr value;
  // A slider's new `amount`.
  float amount;
  // Whether it was pressed, moved, switched or confirmed.
  bool is_used;
} RkResponse;

// A HUD item that may have a font or a place in the world, be part of a menu, or be used.
typedef struct RkWidget {
  // What it is. The host says whether a button is lit.
  struct RkHudItem item;
  // The menu, row or column of this tick that it goes into, or 0.
  uint64_t group;
  // The path of its font, or nothing.
  RkStr font;
  // Depends on the kind.
  RkStr value;
  // Likewise: sRGB and alpha.
  float fill[4];
  // With `is_in_world`: the entity that `point` is measured from, or none.
  struct RkEntity entity;
  // With `is_in_world`: what takes the place of the anchor's point of the picture.
  struct RkVec3 point;
  // Whether it has such a place.
  bool is_in_world;
  // In a menu: whether it is pale, and cannot be used.
  bool is_disabled;
} RkWidget;

// The HUD with menus. A press that a widget takes does not show in `RkInputTable.control`.
typedef struct RkWidgetTable {
  // Draws over the game, for this tick.
  struct RkResponse (*draw)(struct RkWorld *world, struct RkWidget widget);
} RkWidgetTable;

// A clip to play.
typedef struct RkAnimation {
  // Its name in the entity's model or sprite. Empty for the rest pose.
  RkStr clip;
  // The seconds in which it takes over. Below 0, the animator's own `fade`.
  float fade;
  // A factor on the animator's speed. Below 0, it plays backwards.
  float speed;
  // Whether it stays at its end, and does not loop.
  bool is_once;
  // Whether it begins again if it is playing already.
  bool restarts;
} RkAnimation;

// How far an entity's clip has come.
typedef struct RkClipState {
  // From 0 to 1.
  float progress;
  // True at the end of a clip, for one tick after each round of a loop, and if nothing plays.
  bool has_ended;
} RkClipState;

// Where a bone is in the world.
typedef struct RkBone {
  // In metres.
  struct RkVec3 position;
  // A unit quaternion: x, y, z and w.
  float rotation[4];
  // Whether there is such a bone.
  bool is_found;
} RkBone;

// A sound to play.
typedef struct RkSound {
  // Its file in the project.
  RkStr path;
  // 1 is as recorded.
  float volume;
  // A factor on its speed: 2 is an octave higher.
  float pitch;
  // The metres from the camera at which it has faded out. With 0 it has no place.
  float reach;
  // What it comes from, or none.
  struct RkEntity source;
  // Where it comes from in the world, without a `source`.
  struct RkVec3 point;
  // Whether the music's volume applies, or that of the effects.
  bool is_music;
} RkSound;

// Animation, particles, and sounds with a pitch or a place.
typedef struct RkArtTable {
  // Plays a clip, and gives the entity an animator if it has none.
  void (*animate)(struct RkWorld *world, struct RkEntity entity, struct RkAnimation clip);
  // How far the newest clip has come.
  struct RkClipState (*clip_state)(struct RkWorld *world, struct RkEntity entity);
  // A node of the entity's model, as it is posed now.
  struct RkBone (*bone)(struct RkWorld *world, struct RkEntity entity, RkStr name);
  // Has the entity's emitter give off particles at once.
  void (*emit)(struct RkWorld *world, struct RkEntity entity, uint32_t count);
  // Plays a sound once.
  void (*play)(struct RkWorld *world, struct RkSound sound);
  // Loops a sound while `owner` lives, or changes that loop. A volume of 0 stops it.
  void (*repeat)(struct RkWorld *world, struct RkEntity owner, struct RkSound sound);
  // The factor on music, or else on effects.
  float (*channel_volume)(struct RkWorld *world, bool is_music);
  // Sets that.
  void (*set_channel_volume)(struct RkWorld *world, bool is_music, float volume);
} RkArtTable;

// Once per instance, before any other hook.
#define RK_HOOK_START 0

// Each tick. If `RkCall.argument` is 1, `RkCall.events` has `uint32_t`s that divide the instances
// into runs, which a library is free to ignore. Within a run the states go up in even steps, and the
// entities have one generation and indices that count up.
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

// The entity began to touch another. The event is an `RkCollision`.
#define RK_HOOK_COLLISION_ENTER 9

// It has ceased to. The event is an `RkCollision`.
#define RK_HOOK_COLLISION_EXIT 10

// The script's subscriptions were cleared, and it may make them again.
#define RK_HOOK_SUBSCRIBE 11

// A message has arrived. The event is an `RkMessage`.
#define RK_HOOK_MESSAGE 12

// A task is due. The event is an `RkTask`.
#define RK_HOOK_RESUME_TASK 13

// There is new code, in which a task must find its place without acting. The event is an `RkTask`.
#define RK_HOOK_PLACE_TASK 14

// Its name.
#define RK_BY_NAME 0

// One of its tags.
#define RK_BY_TAG 1

// The name of one of its components or behaviours.
#define RK_BY_COMPONENT 2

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

// `text`, as large as it needs.
#define RK_HUD_TEXT 0

// A bar, filled to `amount`.
#define RK_HUD_BAR 1

// The image at the path `text`.
#define RK_HUD_IMAGE 2

// A button that says `text`, lit to `amount`.
#define RK_HUD_BUTTON 3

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

// A deadline in game time: seconds as a `double`. If `name` is `unscaled`, that is in unscaled time.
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

// A string: the path of a file in the project, or nothing. `name` is `Prefab`, `Scene`, `Text`,
// `Image`, `Model`, `Sound` or `Font`.
#define RK_KIND_ASSET 22

// A string: the name of a message's topic, or nothing.
#define RK_KIND_TOPIC 23

// It shows.
#define RK_CURSOR_VISIBLE 0

// It moves, and does not show.
#define RK_CURSOR_HIDDEN 1

// It neither shows nor leaves the game.
#define RK_CURSOR_LOCKED 2

// An area in the colour `fill`.
#define RK_HUD_PANEL 4

// A column on a panel, as wide as `size`. `text` names it from one tick to the next.
#define RK_HUD_MENU 5

// In a menu: items side by side.
#define RK_HUD_ROW 6

// In a menu: items one under the other.
#define RK_HUD_COLUMN 7

// In a menu: a slider that says `text`, and stands at `amount`.
#define RK_HUD_SLIDER 8

// In a menu: a switch that says `text`, and is on if `amount` is 1.
#define RK_HUD_TOGGLE 9

// In a menu: a box that says `text`, and holds `value`, of at most `amount` characters.
#define RK_HUD_TEXT_FIELD 10

// In a menu: a gap as high as `size`.
#define RK_HUD_SPACE 11

#endif  /* REKINDLE_H */
