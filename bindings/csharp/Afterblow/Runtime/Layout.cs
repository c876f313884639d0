// Code generated from bindings/internal/layout. DO NOT EDIT.
#nullable enable
using System.Numerics;
using System.Runtime.InteropServices;

namespace Afterblow
{
    internal static class Layout
    {
        internal const uint Version = 3;
        internal const int FrameSize = 364;
    }

    /// <summary>State is how far a client has come.</summary>
    public enum State : uint
    {
        Connecting,
        Playing,
        Ended,
    }

    /// <summary>Ending is why a client has ended. After TimedOut, a new one may resume the seat.</summary>
    public enum Ending : uint
    {
        None,
        Unreachable,
        Closed,
        Full,
        Ticket,
        Protocol,
        Rules,
        NoMatch,
        Kicked,
        ShuttingDown,
        MatchEnded,
        MatchCrashed,
        Replaced,
        TimedOut,
        Violation,
        Panicked,
        /// <summary>Exited is for a client whose child process has died or hung. A new one may resume the seat.</summary>
        Exited,
        /// <summary>Refused is a lobby's refusal of the credential, the mode or the party.</summary>
        Refused,
    }

    /// <summary>Transport is what a client is connected by.</summary>
    public enum Transport : uint
    {
        None,
        Quic,
        WebTransport,
        WebSocket,
    }

    /// <summary>Stance is how a character holds itself.</summary>
    public enum Stance : uint
    {
        Standing,
        Crouching,
        Down,
    }

    /// <summary>EventKind says which of an Event's fields are set.</summary>
    public enum EventKind : uint
    {
        /// <summary>Cue has Name, Source, Generation, Index and Point. Detail is "started", "confirmed" or "cancelled".</summary>
        Cue,
        /// <summary>Impact has its cause in Name, its hitbox in Detail, and all of the fields from Source on.</summary>
        Impact,
        /// <summary>Refusal has the ability in Name and the reason in Detail. It is Predicted if it was never sent.</summary>
        Refusal,
        /// <summary>Message has its declared Name, and its JSON in Detail.</summary>
        Message,
        /// <summary>Roster has the player in Source and Name. Detail is "joined", "left", "dropped", "resumed" or "team".</summary>
        Roster,
        /// <summary>TagGained has the character in Source, and the tag in Name.</summary>
        TagGained,
        TagLost,
        /// <summary>Entered has the entity in Source.</summary>
        Entered,
        Left,
        /// <summary>Teleport has in Amount the yaw that the server would have the player take.</summary>
        Teleport,
        /// <summary>Retune has the revision in Index.</summary>
        Retune,
        /// <summary>Misprediction is described in Detail. Name is "stall" if a stall explains it.</summary>
        Misprediction,
    }

    /// <summary>Attack is what sort of thing made an impact.</summary>
    public enum Attack : uint
    {
        Shot,
        Swing,
        Burst,
        Projectile,
        Effect,
        Other,
    }

    /// <summary>ThirdPerson is a camera on a boom. Shots still start at the character's eye.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct ThirdPerson
    {
        /// <summary>Back, Right and Up are the metres from the eye to the camera, along the camera's own axes.</summary>
        public float Back;
        public float Right;
        public float Up;
        /// <summary>Radius is how far the camera stays from walls. Zero is 0.2 m.</summary>
        public float Radius;
        /// <summary>PassAllies and PassEnemies let the crosshair through those characters, for a weapon that passes them.</summary>
        public Bool PassAllies;
        public Bool PassEnemies;
    }

    /// <summary>Input is what the player asks for. All zeros is to stand still.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct FrameInput
    {
        /// <summary>Forward and Strafe run from -1 to 1. Strafe is to the right.</summary>
        public float Forward;
        public float Strafe;
        /// <summary>Yaw and Pitch are in radians. Pitch is positive upward.</summary>
        public float Yaw;
        public float Pitch;
        /// <summary>Target is a point in the world, for abilities that are aimed at one.</summary>
        public Vector3 Target;
        /// <summary>Held has a bit for each button that is down, and Pressed for each that went down since the last frame.</summary>
        public uint Held;
        public uint Pressed;
        /// <summary>Axes are the game's own.</summary>
        public float Axis0, Axis1, Axis2, Axis3, Axis4, Axis5, Axis6, Axis7;
        /// <summary>Seen is the Number of the frame that was on the screen, which is one of the last 16. Zero is the last.</summary>
        public uint Seen;
        /// <summary>Joints, Capsules and Clips ask for those lists of each character, which cost a pose each.</summary>
        public Bool Joints;
        public Bool Capsules;
        public Bool Clips;
        /// <summary>Follow is the player or the character that a spectator watches. Zero flies free.</summary>
        public uint Follow;
        /// <summary>Cam asks for any kill-cam or followed teammate in place of the live match, and Skip ends that.</summary>
        public Bool Cam;
        public Bool Skip;
        /// <summary>ThirdPerson, unless it is all zeros, makes Yaw and Pitch those of a camera behind the character. The character then aims at what the crosshair is on in the last frame, and that point replaces Target.</summary>
        public ThirdPerson ThirdPerson;
    }

    /// <summary>Pose is a joint in its parent's space.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct JointPose
    {
        public readonly Vector3 Translation;
        public readonly Quaternion Rotation;
        public readonly Vector3 Scale;
    }

    /// <summary>Joint is a bone. A rig from a glTF file has one for each of its nodes, in their order.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct RigJoint
    {
        public readonly FrameText Name;
        /// <summary>Parent is an index, or -1.</summary>
        public readonly int Parent;
        public readonly JointPose Rest;
    }

    /// <summary>Capsule is all that lies within Radius of the line from A to B.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Capsule
    {
        public readonly Vector3 A;
        public readonly Vector3 B;
        public readonly float Radius;
    }

    /// <summary>Shape is a capsule in a joint's space.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Shape
    {
        public readonly FrameText Name;
        public readonly uint Joint;
        public readonly Capsule Capsule;
    }

    /// <summary>Kind is one sort of character. With no rig it has no joints, and is one capsule.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Kind
    {
        public readonly FrameText Name;
        /// <summary>Model is the space in which the joints with no parent lie.</summary>
        public readonly JointPose Model;
        public readonly Items<RigJoint> Joints;
        public readonly Items<Shape> Hitboxes;
        public readonly Items<Shape> Sockets;
    }

    /// <summary>Mesh has three Indices for each triangle, anticlockwise as seen from its front.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct MeshData
    {
        public readonly Items<Vector3> Vertices;
        public readonly Items<uint> Indices;
    }

    /// <summary>Level is a place to play in.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Level
    {
        public readonly FrameText Name;
        /// <summary>Static is the part that never moves, if that is a mesh.</summary>
        public readonly MeshData Static;
    }

    /// <summary>Camera is where a third-person camera is, and what its crosshair is on.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct CameraData
    {
        /// <summary>Position is where to draw from, looking along the input's Yaw and Pitch, or those of the Watched character.</summary>
        public readonly Vector3 Position;
        /// <summary>Point is what the crosshair is on, or is a kilometre away. Target is the character there, or zero.</summary>
        public readonly Vector3 Point;
        public readonly uint Target;
        /// <summary>Covered is true if the camera sees Point, but something would stop a shot from the eye to there.</summary>
        public readonly Bool Covered;
    }

    /// <summary>Value is a named number. A bool is zero or one, and an integer is exact up to 2^53.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct NamedValue
    {
        public readonly FrameText Name;
        public readonly double Value;
    }

    /// <summary>Clip is one that shows in a pose, for an engine that plays the clips itself.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Clip
    {
        public readonly FrameText Name;
        /// <summary>Weight is how far the blend of those before it moves towards it.</summary>
        public readonly float Seconds;
        public readonly float Weight;
        /// <summary>Masked is true if it moves only some joints.</summary>
        public readonly Bool Masked;
        /// <summary>Additive is true if Weight is instead how much of it is added, less the first frame of its layer.</summary>
        public readonly Bool Additive;
    }

    /// <summary>Character is one as it is drawn, and so as it is hit.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Character
    {
        /// <summary>Player owns it, and is zero for a monster.</summary>
        public readonly uint Id;
        public readonly uint Player;
        public readonly uint Team;
        /// <summary>Kind is an index in the frame's Kinds.</summary>
        public readonly uint Kind;
        /// <summary>Position is that of its feet. Velocity leaves out that of its Base.</summary>
        public readonly Vector3 Position;
        public readonly Vector3 Velocity;
        public readonly float Yaw;
        public readonly float Pitch;
        public readonly Stance Stance;
        public readonly Bool Grounded;
        /// <summary>Base is what it stands on or, if it is Attached, what carries it.</summary>
        public readonly uint Base;
        public readonly Bool Attached;
        /// <summary>State is that of its graph. Montage and Section are what it is playing, if anything.</summary>
        public readonly FrameText State;
        public readonly FrameText Montage;
        public readonly FrameText Section;
        /// <summary>SectionTime is in seconds.</summary>
        public readonly float SectionTime;
        /// <summary>Tags includes their parents.</summary>
        public readonly Items<FrameText> Tags;
        public readonly Items<NamedValue> Attributes;
        /// <summary>Joints are in the order of its kind's.</summary>
        public readonly Items<JointPose> Joints;
        /// <summary>Hitboxes and Sockets are in the world, in the order of its kind's.</summary>
        public readonly Items<Capsule> Hitboxes;
        public readonly Items<Capsule> Sockets;
        /// <summary>Clips are in the order in which they are blended.</summary>
        public readonly Items<Clip> Clips;
    }

    /// <summary>Body is a part of the level that can move. Its shape is its Mesh, or else a box grown by Radius.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Body
    {
        /// <summary>ID is zero for one that is Predicted: placed by the own character, and not yet confirmed.</summary>
        public readonly uint Id;
        public readonly uint Team;
        public readonly FrameText Name;
        public readonly Vector3 Position;
        public readonly Quaternion Rotation;
        public readonly Vector3 HalfSize;
        public readonly float Radius;
        public readonly float Health;
        public readonly MeshData Mesh;
        public readonly Bool Off;
        public readonly Bool Predicted;
        /// <summary>Node is the index of the glTF node that it was read from, or -1.</summary>
        public readonly int Node;
    }

    /// <summary>Projectile is one in flight. Shooter, Generation and Index together name it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Projectile
    {
        public readonly FrameText Name;
        public readonly uint Shooter;
        public readonly uint Generation;
        public readonly uint Index;
        public readonly Vector3 Position;
        public readonly Vector3 Velocity;
        /// <summary>Deflector is the last character to deflect it, or zero.</summary>
        public readonly uint Deflector;
    }

    /// <summary>Player is one line of the roster.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Player
    {
        /// <summary>Character is zero while this client cannot see it.</summary>
        public readonly uint Id;
        public readonly uint Team;
        public readonly uint Character;
        /// <summary>Name is another player's text. Show it as text.</summary>
        public readonly FrameText Name;
        /// <summary>Active is false for one who has dropped, and may still resume.</summary>
        public readonly Bool Active;
    }

    /// <summary>Component has a Value for each scalar, with a name such as "Aim.X" or "Slots[2]".</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct ComponentData
    {
        public readonly FrameText Name;
        public readonly Items<NamedValue> Fields;
    }

    /// <summary>Entity is a thing with components of the game's own.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct EntityData
    {
        public readonly uint Id;
        public readonly uint Owner;
        public readonly uint Team;
        public readonly uint Parent;
        /// <summary>Name is that of the level's node or the prop that it was made from.</summary>
        public readonly FrameText Name;
        public readonly Vector3 Position;
        public readonly float Yaw;
        public readonly Items<ComponentData> Components;
        /// <summary>Node is the index of the glTF node that it was read from, or -1.</summary>
        public readonly int Node;
    }

    /// <summary>Event is one thing that happened. Later releases may add kinds.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct GameEvent
    {
        public readonly EventKind Kind;
        public readonly uint Tick;
        public readonly FrameText Name;
        public readonly FrameText Detail;
        public readonly uint Source;
        public readonly uint Generation;
        public readonly uint Index;
        public readonly Vector3 Point;
        public readonly Attack Attack;
        /// <summary>Target and Body are zero for a miss.</summary>
        public readonly uint Target;
        public readonly uint Body;
        /// <summary>Origin is set for the client's own test, and for an attack that did not start at its source's eye.</summary>
        public readonly Vector3 Origin;
        public readonly float Amount;
        public readonly float Healed;
        public readonly Bool Blocked;
        public readonly Bool Killed;
        public readonly Bool Predicted;
        /// <summary>Guarded, Parried and GuardBroken say what the target's guard made of an impact.</summary>
        public readonly Bool Guarded;
        public readonly Bool Parried;
        public readonly Bool GuardBroken;
    }

    /// <summary>Gauge is an ability that the character has.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Gauge
    {
        public readonly FrameText Ability;
        /// <summary>Charges is how many uses are ready.</summary>
        public readonly uint Charges;
        /// <summary>Remaining is the seconds until the next is, at a Rate of one, and Fraction is that as a share.</summary>
        public readonly float Remaining;
        public readonly float Fraction;
        public readonly float Rate;
        /// <summary>Refusal is why a press would be refused now, or empty.</summary>
        public readonly FrameText Refusal;
    }

    /// <summary>Effect is a lasting one.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Effect
    {
        public readonly FrameText Name;
        public readonly uint Stacks;
        /// <summary>Left is in seconds, and below zero for one that is endless.</summary>
        public readonly float Left;
    }

    /// <summary>Slot is a place for an ability, which is empty if it holds none.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Slot
    {
        public readonly FrameText Name;
        public readonly FrameText Ability;
    }

    /// <summary>Cast is the newest running ability that is not a combo. Ability is empty for none.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Cast
    {
        public readonly FrameText Ability;
        public readonly Bool Channelling;
        public readonly float Elapsed;
        public readonly float Progress;
    }

    /// <summary>Combo is the step of a running combo. Ability is empty for none.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Combo
    {
        public readonly FrameText Ability;
        public readonly FrameText Section;
        public readonly uint Length;
        /// <summary>Progress, Opens and Closes are shares of the section's length.</summary>
        public readonly float Progress;
        public readonly float Opens;
        public readonly float Closes;
        public readonly Bool Buffered;
        public readonly Bool Hit;
    }

    /// <summary>Stats describes the link and the prediction. Times are in seconds, and counts wrap.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Stats
    {
        public readonly float Rtt;
        public readonly float Delay;
        public readonly float SendWait;
        public readonly float ServerWait;
        public readonly float DrawWait;
        public readonly uint PacketsSent;
        public readonly uint PacketsLost;
        public readonly uint BytesSent;
        public readonly uint BytesReceived;
        public readonly uint Snapshots;
        public readonly uint Corrections;
        public readonly uint Resyncs;
        public readonly uint Buffered;
        public readonly uint Lag;
        /// <summary>BeyondCap is by how much the view is older than the server will rewind. Above zero, hits are denied: tell the player.</summary>
        public readonly float BeyondCap;
    }

    /// <summary>Frame is what to draw.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly partial struct Frame
    {
        /// <summary>Size is that of the whole buffer. Its bytes from the end of this struct up to Fixed never change.</summary>
        public readonly uint Size;
        public readonly uint Fixed;
        /// <summary>Number counts the frames from one.</summary>
        public readonly uint Number;
        public readonly State State;
        public readonly Ending Ending;
        /// <summary>Reason puts the Ending in words, which may be the server's. Show it as text.</summary>
        public readonly FrameText Reason;
        public readonly Transport Transport;
        /// <summary>Fallback is what was wrong with the first choice of transport, if it fell back.</summary>
        public readonly FrameText Fallback;
        /// <summary>Resume lets a new client take this one's seat.</summary>
        public readonly FrameText Resume;
        /// <summary>Kinds and Levels are the game's, and are there from the first frame.</summary>
        public readonly Items<Kind> Kinds;
        public readonly Items<Level> Levels;
        /// <summary>Tick and Fraction are the moment that is drawn.</summary>
        public readonly uint Tick;
        public readonly float Fraction;
        /// <summary>Player is this client's, and Self its character, or zero.</summary>
        public readonly uint Player;
        public readonly uint Self;
        /// <summary>Watched is the character whose view a spectator or a cam has, or zero. Player, Self and Eye are then that one's.</summary>
        public readonly uint Watched;
        /// <summary>Cam is true if the frame is a cam's, and Past if it is a kill-cam's or a replay's.</summary>
        public readonly Bool Spectator;
        public readonly Bool Cam;
        public readonly Bool Past;
        /// <summary>Eye is where to put a first-person camera.</summary>
        public readonly Vector3 Eye;
        /// <summary>Camera is set if the input has a ThirdPerson.</summary>
        public readonly CameraData Camera;
        /// <summary>Turned is by how much the own character's base has turned since the last frame.</summary>
        public readonly float Turned;
        /// <summary>Level is an index in Levels.</summary>
        public readonly uint Level;
        /// <summary>Match is the match's entity, and Phase means what the game says it does.</summary>
        public readonly uint Match;
        public readonly uint Phase;
        /// <summary>Elapsed and PhaseElapsed are in seconds.</summary>
        public readonly float Elapsed;
        public readonly float PhaseElapsed;
        public readonly Items<Character> Characters;
        public readonly Items<Body> Bodies;
        public readonly Items<Projectile> Projectiles;
        public readonly Items<Player> Players;
        /// <summary>Entities are those with a trigger, or with any of the game's own components.</summary>
        public readonly Items<EntityData> Entities;
        /// <summary>Events are those since the last frame.</summary>
        public readonly Items<GameEvent> Events;
        /// <summary>CamEvents are the cam's. Events are always those of the live match.</summary>
        public readonly Items<GameEvent> CamEvents;
        /// <summary>Gauges, Effects, Slots, Cast and Combo are the own character's.</summary>
        public readonly Items<Gauge> Gauges;
        public readonly Items<Effect> Effects;
        public readonly Items<Slot> Slots;
        public readonly Cast Cast;
        public readonly Combo Combo;
        public readonly Stats Stats;
    }
}
